package sdkgen.tests;

import static java.util.Arrays.asList;
import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.AfterClass;
import org.junit.Test;
import sdkgen.verified.*;

public final class TextTest {
  private static final String TABLE = "embedder.onnx.tokenizer";
  private static final Embedder EMBEDDER = Embedder.load(source("embedder"));
  private static final Sentiment SENTIMENT = Sentiment.load(source("sentiment"));

  private final Tokenizer tokenizer = EMBEDDER.tokenizer();

  @AfterClass
  public static void close() {
    EMBEDDER.close();
    SENTIMENT.close();
  }

  private static long[] longs(long... numbers) {
    return numbers;
  }

  /** The mean of the tokens' rows, at a length of one. */
  private static float[] embeddingOf(int... ids) throws Exception {
    ByteBuffer rows = ByteBuffer.wrap(bytesOf("embeddings.bin")).order(ByteOrder.LITTLE_ENDIAN);
    float[] sum = new float[4];
    double squares = 0;
    for (int i = 0; i < 4; i++) {
      for (int id : ids) {
        sum[i] += rows.getFloat(16 * id + 4 * i);
      }
      squares += sum[i] * sum[i];
    }
    for (int i = 0; i < 4; i++) {
      sum[i] /= (float) Math.sqrt(squares);
    }
    return sum;
  }

  @Test
  public void aTextAPairAndABatchAreEncoded() {
    Tokens pair = tokenizer.encode("Good films", "bad");
    Tokens batch = tokenizer.encode(asList("hello", "a good film"));
    Tokens pairs = tokenizer.encode(asList("a", "a film"), asList("good", "bad"));

    assertArrayEquals(longs(2, 5, 7, 8, 3, 6, 3), pair.getIds());
    assertArrayEquals(longs(0, 0, 0, 0, 0, 1, 1), pair.getTypeIds());
    assertArrayEquals(longs(2, 5), batch.getShape());
    assertArrayEquals(longs(2, 10, 3, 0, 0, 2, 4, 5, 7, 3), batch.getIds());
    assertArrayEquals(longs(1, 1, 1, 0, 0, 1, 1, 1, 1, 1), batch.getAttentionMask());
    assertArrayEquals(longs(2, 4, 7, 3, 6, 3), pairs.getIds(1));
    assertArrayEquals(longs(2, 10, 3), batch.getIds(0));
    assertArrayEquals(longs(0, 0), tokenizer.encode(Collections.<String>emptyList()).getShape());
    invalid("0..1", () -> batch.getIds(2));
  }

  @Test
  public void eachOptionHasItsEffect() {
    String many = new String(new char[30]).replace("\0", "a ");

    assertArrayEquals(longs(10), tokenizer.encode("hello", new TokenOptions().addSpecialTokens(false)).getIds());
    assertArrayEquals(longs(2, 10, 3, 0, 0), tokenizer.encode("hello", new TokenOptions().padTo(5)).getIds());
    assertArrayEquals(longs(2, 4, 3), tokenizer.encode(many, new TokenOptions().maxTokens(3)).getIds());
    assertEquals(32, tokenizer.encode(many, new TokenOptions().maxTokens(0)).getIds().length);
    assertEquals(16, tokenizer.encode(many).getIds().length);
    assertEquals(16, tokenizer.maxTokens());
    invalid("maxTokens is -1", () -> tokenizer.encode("a", new TokenOptions().maxTokens(-1)));
    invalid("padTo is -1", () -> tokenizer.encode("a", new TokenOptions().padTo(-1)));
  }

  @Test
  public void stringsCrossAsRealUtf8() {
    // BERT's normaliser drops NUL and U+FFFD. It would not drop what JNI's own encoding makes of them.
    assertArrayEquals(longs(2, 13, 14, 15, 10, 11, 3), tokenizer.encode("😀 日本 hel\0lo wor\uD83Dld").getIds());
    assertEquals(Long.valueOf(13), tokenizer.idOf("😀"));
    assertEquals("😀", tokenizer.tokenOf(13));
    assertEquals("😀 日", tokenizer.decode(longs(13, 14)));
  }

  @Test
  public void theVocabularyIsReadBothWays() {
    assertEquals(16, tokenizer.size());
    assertEquals("good films", tokenizer.decode(longs(2, 5, 7, 8, 3, 99)));
    assertEquals("[CLS] good [SEP]", tokenizer.decode(longs(2, 5, 3), false));
    assertEquals(Long.valueOf(0), tokenizer.idOf("[PAD]"));
    assertNull(tokenizer.idOf("absent"));
    assertNull(tokenizer.tokenOf(16));
    assertNull(tokenizer.tokenOf((1L << 32) + 5));
  }

  @Test
  public void tokensGoToTheTensorApi() {
    Tokens tokens = SENTIMENT.tokenizer().encode(asList("good good", "bad"));
    tokens.getIds()[1] = 6;

    try (Int64Tensor ids = Int64Tensor.of(tokens.getIds(), tokens.getShape());
        Int64Tensor mask = Int64Tensor.of(tokens.getAttentionMask(), tokens.getShape());
        Sentiment.Outputs outputs = SENTIMENT.run(ids, mask)) {
      assertArrayEquals(new float[] {0, 4, 2, 0}, outputs.logits().toArray(), 0);
    }
  }

  @Test
  public void textsAreEmbedded() throws Exception {
    List<String> texts = asList("a good film", "hello");

    assertArrayEquals(embeddingOf(2, 10, 3), EMBEDDER.embed("hello"), 1e-5f);
    assertArrayEquals(embeddingOf(2, 10, 3), EMBEDDER.embedAsync("hello").get(), 1e-5f);
    for (List<float[]> vectors : asList(EMBEDDER.embed(texts), EMBEDDER.embedAsync(texts).get())) {
      assertEquals(2, vectors.size());
      assertArrayEquals(embeddingOf(2, 4, 5, 7, 3), vectors.get(0), 1e-5f);
      assertArrayEquals(embeddingOf(2, 10, 3), vectors.get(1), 1e-5f);
    }
    assertEquals(0, EMBEDDER.embed(Collections.<String>emptyList()).size());
  }

  @Test
  public void aLargeBatchHoldsFewLocalReferences() throws Exception {
    List<String> texts = Collections.nCopies(600, "hello");

    assertArrayEquals(embeddingOf(2, 10, 3), EMBEDDER.embed(texts).get(599), 1e-5f);
    assertArrayEquals(longs(600, 5), tokenizer.encode(texts, texts).getShape());
  }

  @Test
  public void textsAreClassified() throws Exception {
    List<Label> labels = SENTIMENT.classify("a good film");

    assertEquals(2, labels.size());
    assertEquals("positive", labels.get(0).getName());
    assertEquals(1, labels.get(0).getIndex());
    assertEquals(1 / (1 + Math.exp(-2)), labels.get(0).getScore(), 1e-5);
    assertEquals(labels, SENTIMENT.classifyAsync("a good film").get());
    assertEquals(labels.subList(0, 1), SENTIMENT.classify("a good film", 1));
    assertEquals("negative", SENTIMENT.classify("good", "bad bad").get(0).getName());
    assertEquals(SENTIMENT.classify("good bad bad", 1), SENTIMENT.classifyAsync("good", "bad bad", 1).get());
  }

  @Test
  public void badArgumentsAreNamed() {
    invalid("'text' is null", () -> EMBEDDER.embed((String) null));
    invalid("'batch' holds null at 1", () -> EMBEDDER.embed(asList("a", null)));
    invalid("'text' is null", () -> SENTIMENT.classify(null));
    invalid("-1", () -> SENTIMENT.classify("a", -1));
    invalid("'ids' is null", () -> tokenizer.decode(null));
    invalid("2 texts but 1 pairs", () -> tokenizer.encode(asList("a", "a"), asList("a")));
    invalid("'table' is null", () -> source("embedder").withTokenizer(null));
    failsLater(ErrorCode.INVALID_ARGUMENT, EMBEDDER.embedAsync((String) null));
  }

  @Test
  public void metadataIsSortedAndCannotBeChanged() {
    Map<String, String> metadata = detector().metadata();

    assertEquals(asList("empty", "names", "stride"), new ArrayList<>(metadata.keySet()));
    assertEquals(asList("", "{0: 'cat', 1: 'café ☕'}", "32"), new ArrayList<>(metadata.values()));
    assertEquals(Collections.emptyMap(), EMBEDDER.metadata());
    assertThrows(UnsupportedOperationException.class, metadata::clear);
  }

  @Test
  public void theTableLoadsFromEverySource() throws Exception {
    byte[] table = bytesOf(TABLE);
    ModelSource bytes = ModelSource.buffer(direct(bytesOf("embedder.onnx")));

    checkTable(ModelSource.file(new File("embedder.onnx")));
    checkTable(ModelManifest.verify(new File("packed/embedder.manifest.json")));
    checkTable(source("alone/embedder").withTokenizer(ModelSource.path(TABLE)));
    checkTable(bytes.withTokenizer(ModelSource.buffer(direct(table))));
    checkTable(bytes.withTokenizer(ModelSource.buffer(ByteBuffer.wrap(table))));
    checkTable(bytes.withTokenizer(ModelSource.stream(new ByteArrayInputStream(table))).withKey("1"));
    try (FileInputStream shifted = new FileInputStream("shifted.tokenizer")) {
      checkTable(bytes.withTokenizer(ModelSource.descriptor(shifted.getFD(), 3, table.length)));
    }
  }

  @Test
  public void aTableOutlivesItsDescriptorAndItsBuffer() throws Exception {
    Embedder fromDescriptor;
    try (FileInputStream file = new FileInputStream(TABLE)) {
      fromDescriptor = Embedder.load(source("embedder").withTokenizer(ModelSource.descriptor(file.getFD())));
    }
    Embedder fromBuffer = Embedder.load(source("embedder").withTokenizer(ModelSource.buffer(direct(bytesOf(TABLE)))));
    Runtime.getRuntime().gc();

    for (Embedder model : asList(fromDescriptor, fromBuffer)) {
      assertEquals("hello", model.tokenizer().tokenOf(10));
      model.close();
    }
  }

  @Test
  public void aMissingOrWrongTableIsNamed() throws Exception {
    ModelSource model = source("embedder");
    ModelSource bytes = ModelSource.buffer(direct(bytesOf("embedder.onnx")));
    ModelSource cut = ModelSource.buffer(direct(Arrays.copyOf(bytesOf(TABLE), 100)));

    fails(ErrorCode.TOKENIZER_MISSING, TABLE, () -> Embedder.load(source("alone/embedder")));
    fails(ErrorCode.TOKENIZER_MISSING, "withTokenizer", () -> Embedder.load(bytes));
    fails(ErrorCode.TOKENIZER_MISSING, "absent", () -> Embedder.load(model.withTokenizer(source("absent"))));
    fails(ErrorCode.TOKENIZER_DAMAGED, "buffer", () -> Embedder.load(model.withTokenizer(cut)));
    fails(ErrorCode.WRONG_MODEL, "vocabulary", () -> Embedder.load(model.withTokenizer(ModelSource.path("other.tokenizer"))));
  }
}
