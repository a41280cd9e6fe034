package sdkgen.tests;

import static org.junit.Assert.*;
import static sdkgen.tests.Support.*;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import sdkgen.verified.*;

/** The Java program of tests/rigs/faults/soak.py. With -Dleak=true it keeps what it should close. */
public final class Soak {
  private final Random random = new Random(0);
  private final List<Object> leaked = new ArrayList<>();
  private final byte[] bytes = bytesOf("Layers.onnx");
  private final ByteBuffer weights = direct(bytesOf("packed/Layers.weights"));
  private final ByteBuffer memory = direct(16 << 10);
  private final File cache;
  private final Layers layers;
  private final Echo echo;
  private final Texts texts;
  private final Containers containers;
  private final float expected;

  private Soak(File cache) throws IOException {
    this.cache = cache;
    layers = Layers.load(source("Layers"), options());
    echo = Echo.load(source("Echo"), options());
    texts = Texts.load(source("GarbledTexts"), options());
    containers = Containers.load(source("Containers"), options());
    expected = resultOf(layers)[0];
  }

  public static void main(String[] arguments) throws Exception {
    Soak soak = new Soak(new File(arguments[0]));
    int runs = Integer.parseInt(arguments[3]);
    int loads = Integer.parseInt(arguments[4]);
    for (int round = 0; round < Integer.parseInt(arguments[2]); round++) {
      for (int i = 0; i < runs; i++) {
        soak.run(i);
        if (i % 10 == 0) {
          soak.failToRun(i / 10);
        }
      }
      for (int i = 0; i < loads; i++) {
        soak.load(i);
        soak.failToLoad(i);
      }
      System.out.println("round " + HeldCounts.now());
      new FileOutputStream(arguments[1]).close();
    }
  }

  private LoadOptions options() {
    LoadOptions options = new LoadOptions().cacheFolder(cache).logSeverity(LogSeverity.FATAL);
    return options.config("session.intra_op.allow_spinning", "0");
  }

  private ByteBuffer floats(int count) {
    return (ByteBuffer) memory.limit(4 * count);
  }

  private void run(int turn) {
    int size = 1 + random.nextInt(4096);
    switch (turn % 5) {
      case 0:
        try (Float32Tensor x = Float32Tensor.allocate(1 + size % 32, 256);
            Layers.Outputs out = layers.run(x)) {
          assertEquals(x.size(), out.y().size());
        }
        break;
      case 1:
        try (Float32Tensor x = Float32Tensor.wrap(floats(size), size);
            Echo.Outputs out = echo.runAsync(x).join()) {
          assertEquals(size, out.xOut().toArray().length);
        }
        break;
      case 2:
        try (StringTensor x = StringTensor.of(new String[] {new String(new char[size])}, 1);
            Texts.Outputs out = texts.run(x)) {
          assertEquals(size, out.textOut().get(0).length());
        }
        break;
      case 3:
        try (ValueMap<String, Float> scores = ValueMap.of(String.class, Float.class, Collections.singletonMap("a", 1f));
            Float32Tensor item = Float32Tensor.allocate(size);
            ValueSequence<Float32Tensor> items = ValueSequence.of(Collections.singletonList(item));
            Containers.Outputs out = containers.run(items, scores);
            ValueMap<Long, Float> map = out.maps().get(0)) {
          assertEquals(2, map.toMap().size());
        }
        break;
      default:
        // Left to the garbage collector.
        assertEquals(size % 7, echo.run(Float32Tensor.wrap(floats(size % 7), size % 7)).xOut().size());
    }
  }

  private void failToRun(int turn) {
    if (turn % 4 == 0) {
      fails(ErrorCode.SHAPE_MISMATCH, "", () -> layers.run(pair(1, 2)));
    } else if (turn % 4 == 1) {
      fails(ErrorCode.RUN_FAILED, "", () -> texts.run(StringTensor.of(new String[] {""}, 1, 1)));
    } else if (turn % 4 == 2) {
      invalid("elements", () -> Float32Tensor.wrap(floats(2), 3));
    } else {
      Cancellation cancellation = new Cancellation();
      cancellation.cancel();
      Echo.Inputs inputs = new Echo.Inputs().x(pair(1, 2));
      fails(ErrorCode.CANCELLED, "", () -> echo.run(inputs, new RunOptions().cancellation(cancellation)));
    }
  }

  private void load(int turn) throws IOException {
    WeightsMode mode = WeightsMode.values()[1 + turn % 3];
    try (FileInputStream file = new FileInputStream("Layers.onnx")) {
      ModelSource[] sources = {
        source("Layers"),
        ModelSource.descriptor(file.getFD(), 0, bytes.length),
        ModelSource.stream(new ByteArrayInputStream(bytes)),
        source("packed/Layers").withWeights("Layers.weights", ModelSource.buffer(weights))
      };
      try (Layers model = Layers.load(sources[turn % 4], options().weights(mode))) {
        assertEquals(mode, model.loadReport().getWeights());
        assertEquals(expected, resultOf(model)[0], 1e-4f);
      }
    }
    if (Boolean.getBoolean("leak")) {
      leaked.add(Layers.load(source("Layers"), options().weights(mode).intraOpThreads(2)));
      leaked.add(Float32Tensor.wrap(direct(4), 1));
      if (turn == 0) {
        startEndlessLoad();
      }
    }
  }

  /** Only a load that is reading a stream holds global references. */
  private void startEndlessLoad() throws IOException {
    ModelSource silent = ModelSource.stream(new PipedInputStream(new PipedOutputStream()));
    Thread loader = new Thread(() -> Layers.load(silent, options()));
    loader.setDaemon(true);
    loader.start();
  }

  private void failToLoad(int turn) {
    LoadOptions options = options();
    ModelSource whole = ModelSource.stream(new ByteArrayInputStream(bytes));
    Cancellation cancellation = new Cancellation();
    switch (turn % 6) {
      case 0:
        fails(ErrorCode.FILE_NOT_FOUND, "", () -> Layers.load(source("absent"), options));
        break;
      case 1:
        ModelSource half = ModelSource.stream(new ByteArrayInputStream(bytes, 0, 1_500_000));
        fails(ErrorCode.FILE_TRUNCATED, "", () -> Layers.load(half, options));
        break;
      case 2:
        fails(ErrorCode.WRONG_MODEL, "", () -> Echo.load(whole, options));
        break;
      case 3:
        fails(ErrorCode.LOAD_FAILED, "", () -> Custom.load(source("Custom"), options));
        break;
      case 4:
        options.cancellation(cancellation).onProgress((stage, done, total) -> {
          if (done > 0) {
            cancellation.cancel();
          }
        });
        fails(ErrorCode.CANCELLED, "", () -> Layers.load(source("OtherLayers"), options));
        break;
      default:
        options.onProgress((stage, done, total) -> assertTrue(stage == LoadStage.COPYING || done == 0));
        assertThrows(AssertionError.class, () -> Layers.load(whole, options));
    }
  }
}
