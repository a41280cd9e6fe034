package sdkgen.runner;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import sdkgen.runtime.ElementType;
import sdkgen.runtime.Float32Tensor;
import sdkgen.runtime.Float64Tensor;
import sdkgen.runtime.Int64Tensor;
import sdkgen.runtime.StringTensor;
import sdkgen.runtime.Tensor;
import sdkgen.runtime.Value;
import sdkgen.runtime.ValueMap;
import sdkgen.runtime.ValueSequence;

/** Values in the format of sdkgen/harness/protocol/value_file.py. */
final class ValueFile {
  private static final int ABSENT = 0;
  private static final int SEQUENCE = -1;
  private static final int MAP = -2;
  private static final byte[] CHUNK = new byte[8192];

  /** Small, since every run's garbage would show as private memory. */
  private static final int BUFFER = 256;

  private ValueFile() {}

  static Value[] read(File file) throws IOException {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(new FileInputStream(file), BUFFER))) {
      return readList(in).toArray(new Value[0]);
    }
  }

  static void append(File file, Value[] values) throws IOException {
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file, true), BUFFER))) {
      out.writeInt(values.length);
      for (Value value : values) {
        write(out, value);
      }
    }
  }

  private static List<Value> readList(DataInputStream in) throws IOException {
    List<Value> values = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      values.add(read(in));
    }
    return values;
  }

  private static Value read(DataInputStream in) throws IOException {
    int tag = in.readInt();
    switch (tag) {
      case ABSENT:
        return null;
      case SEQUENCE:
        int type = in.readInt();
        List<Value> items = readList(in);
        Value sequence =
            items.isEmpty()
                ? ValueSequence.empty(Drivers.allocate(type, new long[] {0}).getClass())
                : ValueSequence.of(items);
        for (Value item : items) {
          item.close();
        }
        return sequence;
      case MAP:
        try (Tensor keys = (Tensor) read(in);
            Tensor values = (Tensor) read(in)) {
          return mapOf(boxOf(keys), keys, boxOf(values), values);
        }
      default:
        return readTensor(in, tag);
    }
  }

  private static Tensor readTensor(DataInputStream in, int type) throws IOException {
    long[] shape = new long[in.readInt()];
    long count = 1;
    for (int axis = 0; axis < shape.length; axis++) {
      shape[axis] = in.readLong();
      count *= shape[axis];
    }
    if (type == ElementType.STRING.code()) {
      String[] strings = new String[(int) count];
      for (int i = 0; i < strings.length; i++) {
        byte[] utf8 = new byte[in.readInt()];
        in.readFully(utf8);
        strings[i] = new String(utf8, StandardCharsets.UTF_8);
      }
      return StringTensor.of(strings, shape);
    }
    Tensor tensor = Drivers.allocate(type, shape);
    for (ByteBuffer bytes = tensor.borrowedBytes(); bytes.hasRemaining(); ) {
      int length = Math.min(CHUNK.length, bytes.remaining());
      in.readFully(CHUNK, 0, length);
      bytes.put(CHUNK, 0, length);
    }
    return tensor;
  }

  private static <K, V> Value mapOf(Class<K> keyBox, Tensor keys, Class<V> box, Tensor values) {
    Map<K, V> entries = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      entries.put(keyBox.cast(element(keys, i)), box.cast(element(values, i)));
    }
    return ValueMap.of(keyBox, box, entries);
  }

  private static Class<?> boxOf(Tensor tensor) {
    switch (tensor.elementType()) {
      case STRING:
        return String.class;
      case INT64:
        return Long.class;
      case FLOAT32:
        return Float.class;
      default:
        return Double.class;
    }
  }

  private static Object element(Tensor tensor, int index) {
    switch (tensor.elementType()) {
      case STRING:
        return ((StringTensor) tensor).get(index);
      case INT64:
        return ((Int64Tensor) tensor).get(index);
      case FLOAT32:
        return ((Float32Tensor) tensor).get(index);
      default:
        return ((Float64Tensor) tensor).get(index);
    }
  }

  private static void write(DataOutputStream out, Value value) throws IOException {
    if (value == null) {
      out.writeInt(ABSENT);
    } else if (value instanceof ValueSequence) {
      ValueSequence<?> sequence = (ValueSequence<?>) value;
      out.writeInt(SEQUENCE);
      out.writeInt(ABSENT);
      out.writeInt(sequence.size());
      for (int i = 0; i < sequence.size(); i++) {
        try (Value item = sequence.get(i)) {
          write(out, item);
        }
      }
    } else if (value instanceof ValueMap) {
      out.writeInt(MAP);
      write(out, ((ValueMap<?, ?>) value).keys());
      write(out, ((ValueMap<?, ?>) value).values());
    } else {
      writeTensor(out, (Tensor) value);
    }
  }

  private static void writeTensor(DataOutputStream out, Tensor tensor) throws IOException {
    out.writeInt(tensor.elementType().code());
    out.writeInt(tensor.shape().length);
    for (long size : tensor.shape()) {
      out.writeLong(size);
    }
    if (tensor instanceof StringTensor) {
      for (String string : ((StringTensor) tensor).toArray()) {
        byte[] utf8 = string.getBytes(StandardCharsets.UTF_8);
        out.writeInt(utf8.length);
        out.write(utf8);
      }
      return;
    }
    // A second owner keeps the memory alive while it is borrowed.
    try (Tensor held = tensor.share()) {
      for (ByteBuffer bytes = held.borrowedBytes(); bytes.hasRemaining(); ) {
        int length = Math.min(CHUNK.length, bytes.remaining());
        bytes.get(CHUNK, 0, length);
        out.write(CHUNK, 0, length);
      }
    }
  }
}
