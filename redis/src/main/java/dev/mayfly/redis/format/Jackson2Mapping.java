package dev.mayfly.redis.format;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectMapper.DefaultTyping;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.PolymorphicTypeValidator;
import com.fasterxml.jackson.databind.type.TypeFactory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.Consumer;

/** Jackson 2, which Spring Boot 3 brings. */
final class Jackson2Mapping implements JsonMapping {
  private final ObjectMapper mapper;

  Jackson2Mapping(ClassLoader loader, AllowedClasses allowed) {
    var limits =
        StreamReadConstraints.builder()
            .maxNestingDepth(Limits.MAX_DEPTH)
            .maxStringLength(Integer.MAX_VALUE);
    var validator = new Validator(allowed);
    mapper =
        JsonMapper.builder(JsonFactory.builder().streamReadConstraints(limits.build()).build())
            .typeFactory(TypeFactory.defaultInstance().withClassLoader(loader))
            .addModules(ObjectMapper.findModules(loader))
            .visibility(PropertyAccessor.ALL, Visibility.NONE)
            .visibility(PropertyAccessor.FIELD, Visibility.ANY)
            .visibility(PropertyAccessor.CREATOR, Visibility.ANY)
            .polymorphicTypeValidator(validator)
            .activateDefaultTypingAsProperty(
                validator, DefaultTyping.JAVA_LANG_OBJECT, CLASS_PROPERTY)
            .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
  }

  @Override
  public byte[] write(Object value, Consumer<Object> seen) throws IOException {
    var json = new ByteArrayOutputStream();
    try (var generator =
        new JsonGeneratorDelegate(mapper.createGenerator(json)) {
          @Override
          public void writeStartObject(Object source) throws IOException {
            seen.accept(source);
            super.writeStartObject(source);
          }

          @Override
          public void writeStartObject(Object source, int size) throws IOException {
            writeStartObject(source);
          }
        }) {
      mapper.writeValue(generator, value);
    }
    return json.toByteArray();
  }

  @Override
  public Object read(byte[] json, int start, Class<?> type) throws IOException {
    return mapper.readValue(json, start, json.length - start, type);
  }

  private static final class Validator extends PolymorphicTypeValidator.Base {
    private static final long serialVersionUID = 1L;

    private final transient AllowedClasses allowed;

    Validator(AllowedClasses allowed) {
      this.allowed = allowed;
    }

    @Override
    public Validity validateSubType(MapperConfig<?> config, JavaType base, JavaType type) {
      allowed.require(type.getRawClass());
      // A name can carry type arguments, which Jackson would then build unasked.
      type.getBindings().getTypeParameters().forEach(part -> validateSubType(config, base, part));
      if (type.isArrayType()) {
        validateSubType(config, base, type.getContentType());
      }
      return Validity.ALLOWED;
    }
  }
}
