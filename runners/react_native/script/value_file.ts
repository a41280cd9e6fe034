// The format of sdkgen/harness/protocol/value_file.py.

import type { WireTensor } from '../src/bridge';
import { ELEMENT_TYPES } from '../src/tables';
import { tensorOf, type Tensor } from '../src/tensor';
import { decodeText, encodeText, host } from './host';

const [ABSENT, SEQUENCE, MAP] = [0, -1, -2];

export function readValues(path: string, bitsByCode: Readonly<Record<number, number>>): unknown[] {
  const file = new DataView(host.readFile(path));
  let position = 0;
  const advance = (size: number): number => (position += size) - size;
  const int = (): number => file.getInt32(advance(4));
  const bytes = (size: number): ArrayBuffer => file.buffer.slice(advance(size), position);
  const many = <T>(length: number, read: () => T): T[] => Array.from({ length }, read);

  function tensor(type: number): Tensor {
    const shape = many(int(), () => Number(file.getBigInt64(advance(8))));
    const count = shape.reduce((product, size) => product * size, 1);
    const data: WireTensor<ArrayBuffer>['data'] =
      type === ELEMENT_TYPES.string.code
        ? many(count, () => decodeText(new Uint8Array(bytes(int()))))
        : bytes(Math.ceil((count * (bitsByCode[type] ?? 0)) / 8));
    return tensorOf({ type, shape, data });
  }

  function value(): unknown {
    const tag = int();
    if (tag === ABSENT) return undefined;
    if (tag === SEQUENCE) {
      int();
      return many(int(), value);
    }
    if (tag !== MAP) return tensor(tag);
    const keys: ArrayLike<unknown> = tensor(int()).data;
    const values = tensor(int()).data;
    return new Map(Array.from(keys, (key, index) => [key, values[index]]));
  }

  return many(int(), value);
}

function column(items: unknown[]): Tensor {
  const shape = [items.length];
  if (typeof items[0] === 'string') return { type: 'string', shape, data: items as string[] };
  return typeof items[0] === 'bigint'
    ? { type: 'int64', shape, data: BigInt64Array.from(items as bigint[]) }
    : { type: 'float32', shape, data: Float32Array.from(items as number[]) };
}

export function appendValues(path: string, values: readonly unknown[]): void {
  function ints(...numbers: number[]): void {
    const view = new DataView(new ArrayBuffer(4 * numbers.length));
    for (const [index, number] of numbers.entries()) view.setInt32(4 * index, number);
    host.appendFile(path, view.buffer);
  }

  function tensor({ type, shape, data }: Tensor): void {
    ints(ELEMENT_TYPES[type].code, shape.length);
    for (const size of shape) ints(Math.floor(size / 2 ** 32), size);
    if (ArrayBuffer.isView(data)) {
      host.appendFile(path, data.buffer as ArrayBuffer);
      return;
    }
    for (const bytes of data.map(encodeText)) {
      ints(bytes.length);
      host.appendFile(path, bytes.buffer);
    }
  }

  function write(value: unknown): void {
    if (value === undefined) {
      ints(ABSENT);
    } else if (Array.isArray(value)) {
      ints(SEQUENCE, ABSENT, value.length);
      value.forEach(write);
    } else if (value instanceof Map) {
      ints(MAP);
      tensor(column(Array.from(value.keys())));
      tensor(column(Array.from(value.values())));
    } else {
      tensor(value as Tensor);
    }
  }

  ints(values.length);
  values.forEach(write);
}
