// tests/rigs/text/draws.py writes the files that these compare with.

import { abortable, equal, fails, failure, test } from '../cases/check';
import { decodeText, host } from '../runner/host';
import * as sdk from '../src/index';
import { near, throws } from './support';

const SCRIPT = 'Hé😀 ok.';
const ASKING = '<|im_end|>\n<|im_start|>assistant:';

const loadChat = (): Promise<sdk.Chat> => sdk.Chat.load('chat.onnx');
const idsOf = ({ tokenizer }: sdk.Chat, text: string): number[] =>
  Array.from(tokenizer.encode(text).ids.data, Number);

async function ends(
  reply: Promise<sdk.GenerationResult>,
  reason: sdk.StopReason,
  text: string,
): Promise<void> {
  const result = await reply;
  equal([result.reason, result.text], [reason, text]);
}

/**
 * A reply does not wait for JavaScript, and may be over before its first piece arrives. So this
 * asks for long random ones, until `interrupted` says that it came in time.
 */
async function inTime(
  interrupted: (rambling: sdk.GenerationOptions) => Promise<boolean>,
): Promise<void> {
  for (let seed = 0; seed < 500; seed++) {
    if (await interrupted({ seed, temperature: 1e6 })) return;
  }
  throw new Error('No reply was interrupted.');
}

test('a conversation streams whole characters and keeps its cache', async () => {
  const chat = await loadChat();
  const talk = chat.conversation();
  const pieces: string[] = [];
  const first = await talk.send('Hi', { onText: (piece) => pieces.push(piece) });
  const second = await talk.send('More');

  equal(pieces, ['H', 'é', '😀', ' ', 'ok', '.']);
  equal([first.text, first.reason, first.cachedTokenCount], [SCRIPT, 'stopToken', 0]);
  equal(first.promptTokens, idsOf(chat, `<|im_start|>user:Hi${ASKING}`));
  equal(first.generatedTokens, idsOf(chat, `${SCRIPT}<|im_end|>`));
  equal(second.cachedTokenCount, idsOf(chat, `<|im_start|>user:Hi${ASKING}${SCRIPT}`).length);
  equal([first.firstTokenMillis > 0, first.tokensPerSecond > 0], [true, true]);
  equal(
    talk.history,
    ['Hi', 'More'].map((message) => ({ message, reply: SCRIPT })),
  );

  const later = chat.conversation({ system: 'Be brief', history: [{ message: '😀', reply: 'b' }] });
  const before = `<|im_start|>system:Be brief<|im_end|>\n<|im_start|>user:😀${ASKING}b<|im_end|>\n`;
  equal((await later.send('c')).promptTokens, idsOf(chat, `${before}<|im_start|>user:c${ASKING}`));
});

test('the options give the draws that Python computes, and say why it stopped', async () => {
  const writer = await sdk.Writer.load('writer.onnx');
  const choices = [
    {},
    { repetitionPenalty: 2.5 },
    { seed: -(2 ** 40) - 1 },
    { seed: 7, temperature: 0.5 },
    { seed: 7, topK: 3 },
    { seed: 7, topP: 0.5 },
  ];
  const results = await Promise.all(
    choices.map((choice) => writer.complete('Once', { ...choice, maxTokens: 24 })),
  );
  equal(
    results.map(({ generatedTokens }) => `${generatedTokens.join()}\n`).join(''),
    decodeText(new Uint8Array(host.readFile('draws.txt'))),
  );

  const talk = (await loadChat()).conversation();
  const one = await talk.send('a', { maxTokens: 1 });
  equal([one.text, one.reason, one.tokensPerSecond], ['H', 'tokenLimit', 0]);
  await ends(talk.send('a', { stopTexts: ['never', '😀 o'] }), 'stopText', 'Hé');
  await ends(talk.send('a', { stopTokens: ['z', 'ok'] }), 'stopToken', 'Hé😀 ');
  await ends(talk.send('x'.repeat(300)), 'contextFull', '');
  await ends(talk.send('a'), 'stopToken', SCRIPT);
});

test('an aborted reply has its text so far, and a message may follow at once', async () => {
  const chat = await loadChat();
  await inTime(async (rambling) => {
    const talk = chat.conversation();
    const { signal, abort, listeners } = abortable();
    let shown = '';
    let next: Promise<sdk.GenerationResult> | undefined;
    const onText = (piece: string): void => {
      shown += piece;
      abort();
      next ??= talk.send('b');
    };
    const { text, reason } = await talk.send('a', { ...rambling, signal, onText });
    equal([text, listeners.size], [shown, 0]);
    const following = await next;
    if (reason !== 'cancelled' || following?.reason === 'contextFull') return false;
    equal(talk.history, [
      { message: 'a', reply: text },
      { message: 'b', reply: SCRIPT },
    ]);
    await ends(talk.send('c', { signal }), 'cancelled', '');
    return true;
  });
});

test('conversations reply at once, and each to one message at a time', async () => {
  const chat = await loadChat();
  const talks = Array.from({ length: 10 }, () => chat.conversation());
  await Promise.all(talks.map((talk) => ends(talk.send('a'), 'stopToken', SCRIPT)));
  await inTime(async (rambling) => {
    const talk = chat.conversation();
    const both = await Promise.allSettled([talk.send('a', rambling), talk.send('b', rambling)]);
    const refused = both.flatMap((each) =>
      each.status === 'rejected' ? [String(each.reason)] : [],
    );
    return refused.length === 1 && refused.join().includes('still replying');
  });
});

test('disposing of a conversation or its model ends a reply', async () => {
  const chat = await loadChat();
  await inTime(async (rambling) => {
    const talk = chat.conversation();
    const onText = (): void => {
      talk.dispose();
    };
    const { text, reason } = await talk.send('a', { ...rambling, onText });
    if (reason !== 'cancelled') return false;
    equal(talk.history, [{ message: 'a', reply: text }]);
    await fails(talk.send('b'), 'CLOSED', 'conversation is closed');
    return true;
  });
  await inTime(async (rambling) => {
    const model = await loadChat();
    const reply = model
      .conversation()
      .send('a', { ...rambling, onText: () => void model.dispose() });
    return (await reply.then(() => '', String)).includes('model is closed');
  });
  const talk = chat.conversation();
  await chat.dispose();
  await fails(talk.send('a'), 'CLOSED', 'model is closed');
  await fails(chat.complete('a'), 'CLOSED', 'model is closed');
  await throws(() => chat.conversation(), 'CLOSED', 'model is closed');
});

test('a reload during replies', async () => {
  const chat = await loadChat();
  await ends(chat.conversation().send('a'), 'stopToken', SCRIPT);
  if (host.reloads === 3) return;
  await new Promise((onText) => {
    for (let seed = 0; seed < 10; seed++) {
      void chat.conversation().send('a', { seed, temperature: 1e6, onText });
    }
  });
  host.reload();
  await new Promise(() => undefined);
});

test('wrong arguments for generating are named, and an exception of onText is passed on', async () => {
  const chat = await loadChat();
  const talk = chat.conversation();
  const wrong = async (options: unknown, words: string): Promise<void> => {
    await fails(talk.send('a', options as sdk.StreamOptions), 'INVALID_ARGUMENT', words);
  };
  await wrong(null, 'must be an object');
  await wrong({ onToken: 1 }, 'onText');
  await wrong({ onText: 1 }, 'onText');
  await wrong({ signal: 1 }, 'signal');
  await wrong({ seed: 0.5 }, 'seed');
  await wrong({ temperature: '1' }, 'temperature');
  await wrong({ topP: NaN }, 'topP');
  await wrong({ stopTexts: 'a' }, 'stopTexts');
  // @ts-expect-error: a message is a string.
  await fails(talk.send(null), 'INVALID_ARGUMENT', 'must be a string');
  for (const [options, words] of [
    [{ system: 1 }, 'system prompt'],
    [{ history: 'a' }, 'array of turns'],
    [{ history: [{ role: 'user' }] }, "turn's message"],
    [{ sistem: 'a' }, 'sistem'],
  ] as const) {
    await throws(() => chat.conversation(options as object), 'INVALID_ARGUMENT', words);
  }

  const own = new Error();
  let calls = 0;
  const onText = (): void => {
    calls++;
    throw own;
  };
  equal([(await failure(talk.send('a', { onText }))) === own, calls], [true, 1]);
  await ends(talk.send('b'), 'stopToken', SCRIPT);
});

test('one tensor is both past and present', async () => {
  const chat = await loadChat();
  const row = (...numbers: number[]): sdk.TensorInput<'int64'> => ({
    data: BigInt64Array.from(numbers.map(BigInt)),
    shape: [1, numbers.length],
  });
  const layers = (): sdk.Tensor<'float32'>[] =>
    [0, 1].map(() => sdk.Tensor.allocate('float32', [1, 2, 4, 16]));
  const [keys, values] = [layers(), layers()];
  const past = { pastKeyValuesKey: keys, pastKeyValuesValue: values };
  const into = { presentKey: keys, presentValue: values };
  await chat.run({ ...past, inputIds: row(5, 9), attentionMask: row(1, 1) }, { into });
  const inputs = { ...past, inputIds: row(7), attentionMask: row(1, 1, 1) };
  const { logits } = await chat.run(inputs, { into });
  near(logits.data, Array.from(new Float32Array(host.readFile('logits.bin'))), 1e-3);

  const refused = (run: Promise<unknown>, words: string): Promise<void> =>
    fails(run, 'INVALID_ARGUMENT', words);
  await refused(chat.run(inputs, { into: { presentKey: values } }), 'also an input');
  const onHeap = keys.map((tensor) => ({ ...tensor, data: tensor.data.slice() }));
  await refused(
    chat.run({ ...inputs, pastKeyValuesKey: onHeap }, { into: { presentKey: onHeap } }),
    'Tensor.allocate',
  );
  const writer = await sdk.Writer.load('writer.onnx');
  await refused(writer.run({ ...inputs, positionIds: row(2) }, { into }), 'also an input');
});
