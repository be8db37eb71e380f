/**
 * Runs the classes of real libraries, and of the application in {@code com.shop}, through caches.
 */
package dev.mayfly.corpus;
