package dev.mayfly.redis.format;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The data classes of common libraries, which an application need not allow.
 *
 * <p>They are named one by one, since the same packages hold classes that do more than hold data.
 * Java serialization asks about superclasses and serial proxies too, so those are named as well.
 */
final class LibraryClasses {
  private static final String JSON_NODES =
      "ArrayNode BigIntegerNode BinaryNode BooleanNode DecimalNode DoubleNode FloatNode IntNode"
          + " JsonNodeFactory LongNode MissingNode NodeSerialization NullNode ObjectNode POJONode"
          + " ShortNode ";

  private static final Set<String> NAMES =
      Stream.of(
              in("dev.mayfly.cdi", "ArgumentsKey"),
              in("dev.mayfly.internal.classes", "Lobs$SerialNClob"),
              in("javax.sql.rowset.serial", "SerialBlob SerialClob"),
              in(
                  "dev.mayfly.hibernate",
                  "CachedRow Moment NativeColumns NativeColumns$Type QueryRegion$Result Tombstone"),
              in("org.springframework.cache.interceptor", "SimpleKey"),
              in("org.springframework.cache.support", "NullValue"),
              in(
                  "org.springframework.data.domain",
                  """
                  AbstractAggregateRoot AbstractPageRequest Chunk KeysetScrollPosition Limit$Limited
                  Limit$Unlimited OffsetScrollPosition PageImpl PageRequest Range Range$Bound
                  ScrollPosition$Direction SliceImpl Sort Sort$Direction Sort$NullHandling Sort$Order
                  Unpaged"""),
              in(
                  "org.springframework.data.geo",
                  "Box Circle CustomMetric Distance GeoPage GeoResult GeoResults Metrics Point"
                      + " Polygon"),
              in("org.springframework.data.jpa.domain", "AbstractAuditable AbstractPersistable"),
              in("org.springframework.data.util", "Pair"),
              in("org.springframework.data.web", "PagedModel PagedModel$PageMetadata"),
              in(
                  "org.springframework.http",
                  """
                  CacheControl ContentDisposition DefaultHttpStatusCode ETag HttpCookie HttpEntity
                  HttpHeaders HttpMethod HttpStatus HttpStatus$Series MediaType ProblemDetail
                  ReadOnlyHttpHeaders ResponseCookie ResponseEntity"""),
              in(
                  "org.springframework.util",
                  """
                  LinkedCaseInsensitiveMap LinkedCaseInsensitiveMap$1 LinkedMultiValueMap MimeType
                  MultiValueMapAdapter SingleToMultiValueMapAdapter UnmodifiableMultiValueMap"""),
              in("org.springframework.util.unit", "DataSize"),
              in(
                  "org.springframework.security.authentication",
                  "AbstractAuthenticationToken UsernamePasswordAuthenticationToken"),
              in(
                  "org.springframework.security.core.authority",
                  "FactorGrantedAuthority SimpleGrantedAuthority"),
              in("org.springframework.security.core.userdetails", "User User$AuthorityComparator"),
              in(
                  "org.springframework.security.oauth2.core",
                  """
                  AbstractOAuth2Token DefaultOAuth2AuthenticatedPrincipal OAuth2AccessToken
                  OAuth2AccessToken$TokenType OAuth2RefreshToken"""),
              in("org.springframework.security.oauth2.core.oidc", "OidcIdToken OidcUserInfo"),
              in(
                  "org.springframework.security.oauth2.core.oidc.user",
                  "DefaultOidcUser OidcUserAuthority"),
              in(
                  "org.springframework.security.oauth2.core.user",
                  "DefaultOAuth2User OAuth2UserAuthority"),
              in("org.springframework.security.oauth2.jwt", "Jwt"),
              in("jakarta.persistence", "TemporalType"),
              in("org.hibernate.bytecode.enhance.spi", "LazyPropertyInitializer$1"),
              in(
                  "org.hibernate.cache.internal",
                  """
                  BasicCacheKeyImplementation CacheKeyImplementation NaturalIdCacheKey
                  QueryResultsCacheImpl$CacheItem"""),
              in("org.hibernate.cache.spi", "QueryKey"),
              in("org.hibernate.cache.spi.entry", "CollectionCacheEntry StandardCacheEntryImpl"),
              in(
                  "org.hibernate.cache.spi.support",
                  "AbstractReadWriteAccess$Item AbstractReadWriteAccess$SoftLockImpl"),
              in(
                  "org.hibernate.collection.spi",
                  """
                  AbstractPersistentCollection PersistentBag PersistentIdentifierBag PersistentList
                  PersistentMap PersistentSet PersistentSortedMap PersistentSortedSet"""),
              in(
                  "org.hibernate.internal.util.compare",
                  "CalendarComparator ComparableComparator RowVersionComparator"),
              in("org.hibernate.internal.util", "ZonedDateTimeComparator"),
              in("org.hibernate.property.access.internal", "PropertyAccessStrategyBackRefImpl$1"),
              in(
                  "org.hibernate.query.internal",
                  "QueryParameterBindingsImpl$ParameterBindingsMementoImpl"),
              in("org.hibernate.proxy", "AbstractSerializableProxy"),
              in("org.hibernate.proxy.pojo.bytebuddy", "SerializableProxy"),
              in("org.hibernate.sql.results.jdbc.internal", "CachedJdbcValuesMetadata"),
              in(
                  "org.hibernate.type.descriptor.java",
                  """
                  IncomparableComparator LocaleJavaType$LocaleComparator
                  TimeZoneJavaType$TimeZoneComparator ZoneOffsetJavaType$ZoneOffsetComparator"""),
              in("org.hibernate.type", "AbstractType AnyType$ObjectTypeCacheEntry"),
              in("com.fasterxml.jackson.databind.node", JSON_NODES + "TextNode"),
              in("tools.jackson.databind.node", JSON_NODES + "StringNode"),
              in(
                  "com.google.common.collect",
                  """
                  ImmutableBiMap$SerializedForm ImmutableEnumMap$EnumSerializedForm
                  ImmutableEnumSet$EnumSerializedForm ImmutableList$SerializedForm
                  ImmutableMap$SerializedForm ImmutableSet$SerializedForm
                  ImmutableSortedMap$SerializedForm ImmutableSortedSet$SerializedForm NaturalOrdering
                  """),
              in("kotlin", "InitializedLazyImpl Pair Triple Unit"),
              in("kotlin.ranges", "IntProgression IntRange LongProgression LongRange"),
              in("kotlin.collections", "EmptyList EmptyMap EmptySet"),
              in(
                  "kotlin.collections.builders",
                  "ListBuilder MapBuilder SerializedCollection SerializedMap SetBuilder"))
          .flatMap(names -> names)
          .collect(toUnmodifiableSet());

  /**
   * A query's cached result describes its columns with Hibernate's own implementations of these,
   * which are hundreds, and differ by version and database.
   */
  private static final Set<String> COLUMN_TYPES =
      Stream.of(
              in("org.hibernate.type", "BasicType"),
              in("org.hibernate.type.descriptor", "ValueBinder ValueExtractor"),
              in("org.hibernate.type.descriptor.converter.spi", "BasicValueConverter"),
              in("org.hibernate.type.descriptor.java", "JavaType MutabilityPlan"),
              in("org.hibernate.type.descriptor.jdbc", "JdbcLiteralFormatter JdbcType"))
          .flatMap(names -> names)
          .collect(toUnmodifiableSet());

  private LibraryClasses() {}

  static boolean contains(Class<?> type) {
    String name = type.getName();
    return NAMES.contains(name) || (name.startsWith("org.hibernate.") && describesColumns(type));
  }

  private static boolean describesColumns(@Nullable Class<?> type) {
    return type != null
        && (COLUMN_TYPES.contains(type.getName())
            || describesColumns(type.getSuperclass())
            || Stream.of(type.getInterfaces()).anyMatch(LibraryClasses::describesColumns));
  }

  private static Stream<String> in(String packageName, String simpleNames) {
    return Stream.of(simpleNames.split("\\s+")).map(name -> packageName + "." + name);
  }
}
