package dev.mayfly.redis.format;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonGeneratorDelegate;
import tools.jackson.databind.DatabindContext;
import tools.jackson.databind.DefaultTyping;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.PolymorphicTypeValidator;
import tools.jackson.databind.type.TypeFactory;

/** Jackson 3, which Spring Boot 4 brings. */
final class Jackson3Mapping implements JsonMapping {
  private final JsonMapper mapper;

  Jackson3Mapping(ClassLoader loader, AllowedClasses allowed) {
    var limits =
        StreamReadConstraints.builder()
            .maxNestingDepth(Limits.MAX_DEPTH)
            .maxStringLength(Integer.MAX_VALUE);
    var validator = new Validator(allowed);
    mapper =
        JsonMapper.builder(JsonFactory.builder().streamReadConstraints(limits.build()).build())
            .typeFactory(TypeFactory.createDefaultInstance().withClassLoader(loader))
            .addModules(JsonMapper.Builder.findModules(loader))
            .changeDefaultVisibility(
                visible ->
                    visible
                        .withFieldVisibility(Visibility.ANY)
                        .withCreatorVisibility(Visibility.ANY)
                        .withGetterVisibility(Visibility.NONE)
                        .withIsGetterVisibility(Visibility.NONE)
                        .withSetterVisibility(Visibility.NONE))
            .polymorphicTypeValidator(validator)
            .activateDefaultTypingAsProperty(
                validator, DefaultTyping.JAVA_LANG_OBJECT, CLASS_PROPERTY)
            .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
            .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .build();
  }

  @Override
  public byte[] write(Object value, Consumer<Object> seen) {
    var json = new ByteArrayOutputStream();
    try (var generator =
        new JsonGeneratorDelegate(mapper.createGenerator(json)) {
          @Override
          public JsonGenerator writeStartObject(Object source) {
            seen.accept(source);
            return super.writeStartObject(source);
          }

          @Override
          public JsonGenerator writeStartObject(Object source, int size) {
            return writeStartObject(source);
          }
        }) {
      mapper.writeValue(generator, value);
    }
    return json.toByteArray();
  }

  @Override
  public Object read(byte[] json, int start, Class<?> type) {
    return mapper.readValue(json, start, json.length - start, type);
  }

  private static final class Validator extends PolymorphicTypeValidator.Base {
    private static final long serialVersionUID = 1L;

    private final transient AllowedClasses allowed;

    Validator(AllowedClasses allowed) {
      this.allowed = allowed;
    }

    @Override
    public Validity validateSubType(DatabindContext context, JavaType base, JavaType type) {
      allowed.require(type.getRawClass());
      // A name can carry type arguments, which Jackson would then build unasked.
      type.getBindings().getTypeParameters().forEach(part -> validateSubType(context, base, part));
      if (type.isArrayType()) {
        validateSubType(context, base, type.getContentType());
      }
      return Validity.ALLOWED;
    }
  }
}
