package dev.mayfly.internal.classes;

/** Marks objects that describe values, and so belong to no one value that refers to them. */
public interface Metadata {}
