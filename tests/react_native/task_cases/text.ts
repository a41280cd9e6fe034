import { equal, fails, required, test } from '../cases/check';
import { decodeText, host } from '../runner/host';
import * as sdk from '../src/index';
import { isWholeAfter, names, near, throws, tokenizes } from './support';

const numbers = (tensor: sdk.Tensor<'int64'>): number[] => Array.from(tensor.data, Number);

test('a text is embedded as the tensor API and a mean have it', async () => {
  const model = await sdk.Embedder.load('embedder.onnx');
  async function byHand(text: string): Promise<number[]> {
    const { ids, attentionMask, typeIds } = model.tokenizer.encode(text);
    const outputs = await model.run({ inputIds: ids, attentionMask, tokenTypeIds: typeIds });
    const { data } = outputs.lastHiddenState;
    const sums = [0, 1, 2, 3].map((k) =>
      data.reduce((sum, x, i) => sum + (i % 4 === k ? x : 0), 0),
    );
    return sums.map((sum) => sum / Math.hypot(...sums));
  }

  near(await model.embed('Hello world!'), await byHand('Hello world!'));
  const texts = ['a good film', '', '😀 日本', 'bad '.repeat(100)];
  const vectors = await model.embed(texts, { tag: 'batch' });
  equal(vectors.length, texts.length);
  for (const [index, vector] of vectors.entries()) {
    near(vector, await byHand(texts[index] ?? ''));
    equal([vector instanceof Float32Array, vector.buffer.byteLength], [true, 16]);
  }
  equal(await model.embed([]), []);
});

test('a text or a pair is classified', async () => {
  const model = await sdk.Sentiment.load('sentiment.onnx');
  const labels = await model.classify('A good film');
  equal(names(labels), ['positive', 'negative']);
  near(
    labels.flatMap(({ score, index }) => [score, index]),
    [0.880797, 1, 0.119203, 0],
  );
  const pair = { text: 'good', pair: 'bad bad' };
  equal(names(await model.classify(pair, { count: 1, logSeverity: 'error' })), ['negative']);
});

test('the tokenizer encodes and decodes', async () => {
  const { tokenizer } = await sdk.Embedder.load('embedder.onnx');
  equal([tokenizer.size, tokenizer.maxTokens], [16, 16]);
  const batch = ['Good films', { text: 'a', pair: 'bad film' }];
  const tokens = tokenizer.encode(batch);
  equal([tokens.shape, tokens.ids.shape, tokens.ids.type], [[2, 6], [2, 6], 'int64']);
  equal(numbers(tokens.ids), [2, 5, 7, 8, 3, 0, 2, 4, 3, 6, 7, 3]);
  equal(numbers(tokens.attentionMask), [1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1]);
  equal(numbers(tokens.typeIds), [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1]);
  equal(await tokenizer.encodeAsync(batch), tokens);
  equal(tokenizer.encode([]).shape, [0, 0]);

  const options = { addSpecialTokens: false, maxTokens: 2, padTo: 3 };
  equal(numbers(tokenizer.encode('a good film', options).ids), [4, 5, 0]);
  equal(numbers((await tokenizer.encodeAsync('a good film', options)).ids), [4, 5, 0]);
  equal(tokenizer.encode('a '.repeat(40)).shape, [1, 16]);
  equal(tokenizer.encode('a '.repeat(40), { maxTokens: 0 }).shape, [1, 42]);

  equal(tokenizer.decode(tokens.ids.data.subarray(0, 6)), 'good films');
  equal(tokenizer.decode([2, 13, 99], { skipSpecialTokens: false }), '[CLS] 😀');
  equal([tokenizer.idOf('[PAD]'), tokenizer.idOf('😀'), tokenizer.tokenOf(8n)], [0, 13, '##s']);
  equal([typeof tokenizer.idOf('none'), typeof tokenizer.tokenOf(-1)], ['undefined', 'undefined']);
});

test('a text is whole after a NUL', () => isWholeAfter('\0'));

test('a wrong text or option is named', async () => {
  const embedder = await sdk.Embedder.load('embedder.onnx');
  const sentiment = await sdk.Sentiment.load('sentiment.onnx');
  const { tokenizer } = embedder;
  const refused = (call: () => unknown, words: string) => throws(call, 'INVALID_ARGUMENT', words);

  // @ts-expect-error It takes strings.
  await refused(() => embedder.embed(['a', 1]), 'must be a string, not 1');
  // @ts-expect-error Only `classify` has a count.
  await refused(() => embedder.embed('a', { count: 1 }), "no option 'count'");
  // @ts-expect-error A pair has two texts.
  await refused(() => sentiment.classify({ text: 'a' }), "text's pair must be a string");
  await refused(() => sentiment.classify('a', { count: 0 }), 'at least one');
  await refused(() => sentiment.classify('a', { count: NaN }), "'count' must be a whole number");
  await refused(() => tokenizer.encode('a', { maxTokens: -1 }), 'maxTokens is -1');
  await refused(() => tokenizer.encodeAsync('a', { padTo: 2 ** 40 }), 'padTo is');
  await refused(() => tokenizer.encodeAsync('a', { signal: 1 as never }), 'signal');
  await refused(() => tokenizer.encode('a', { padto: 1 } as never), "no option 'padto'");
  await refused(() => tokenizer.encode('a', { addSpecialTokens: 1 as never }), 'true or false');
  await refused(() => tokenizer.decode('a' as never), 'must be an array');
  await refused(() => tokenizer.decode([0.5]), 'whole number');
  // @ts-expect-error A model has only the method of its own task.
  equal(typeof sentiment.embed, 'undefined');
});

test('the table loads from every source, also from a fake Metro', async () => {
  const served = (name: string): number => required(`${host.arguments[1] ?? ''}/${name}?hash=1`);
  const bytes = new Uint8Array(host.readFile('sentiment.onnx.tokenizer'));
  const unaligned = sdk.Tensor.allocate('uint8', [bytes.length + 1]).data.subarray(1);
  unaligned.set(bytes);
  const base64 = sdk.ModelSource.base64(decodeText(new Uint8Array(host.readFile('table.base64'))));
  const model = sdk.ModelSource.buffer(host.readFile('sentiment.onnx'));

  for (const table of ['sentiment.onnx.tokenizer', bytes, unaligned, base64]) {
    await tokenizes(model.withTokenizer(table).withKey('1'));
  }
  await tokenizes(sdk.ModelSource.uri('alone/sentiment.onnx').withTokenizer(bytes));
  // The table that is given wins over the foreign one that has the file's own name.
  await tokenizes(sdk.ModelSource.uri('renamed.onnx').withTokenizer(bytes));
  const fromMetro = sdk.ModelSource.of(served('sentiment.onnx'));
  await tokenizes(fromMetro.withTokenizer(served('sentiment.onnx.tokenizer')));
});

test('a table that is missing, damaged or foreign has its own code', async () => {
  const alone = sdk.ModelSource.uri('alone/sentiment.onnx');
  const load = (table: sdk.ModelLocation) => sdk.Sentiment.load(alone.withTokenizer(table));

  await fails(sdk.Sentiment.load(alone), 'TOKENIZER_MISSING', 'withTokenizer');
  await fails(sdk.Sentiment.load(host.readFile('sentiment.onnx')), 'TOKENIZER_MISSING', 'beside');
  await fails(load('none.tokenizer'), 'TOKENIZER_MISSING', 'none.tokenizer');
  const cut = host.readFile('sentiment.onnx.tokenizer').slice(0, 200);
  await fails(load(cut), 'TOKENIZER_DAMAGED', 'buffer');
  await fails(sdk.Sentiment.load('renamed.onnx'), 'WRONG_MODEL', 'another vocabulary');
});

test('a model gives its metadata', async () => {
  const metadata = (await sdk.Detector.load('detector.onnx')).metadata();
  equal(
    ['names', 'stride', 'empty'].map((key) => metadata.get(key)),
    ["{0: 'cat', 1: 'café ☕'}", '32', ''],
  );
  equal(metadata.size, 3);
});
