// Does the harness's jobs through the generated API, and writes down what happened.

import { ModelError, ModelRuntime, ModelSource } from '../src/runtime';
import type { LoadOptions, LoadReport } from '../src/runtime';
import { ERROR_CODES, ROUTE, WEIGHTS_MODE } from '../src/tables';
import { decodeText, encodeText, host } from './host';
import { readValues, writeValues } from './value_file';

/** Loads one model, whose values then go by position. */
export type Driver = (
  source: ModelSource,
  options: LoadOptions,
) => Promise<{
  model: { loadReport: LoadReport; dispose(): Promise<void> };
  run: (inputs: never[]) => Promise<unknown[]>;
}>;

type Recorder = (key: string, value: string | number) => void;

/** Lines of key=value. A key may repeat. */
class Job {
  constructor(private readonly text: string) {}

  all(key: string): string[] {
    const lines = this.text.split('\n').filter((line) => line.startsWith(`${key}=`));
    return lines.map((line) => line.slice(key.length + 1));
  }

  one(key: string): string {
    return this.all(key).join('');
  }
}

function fileSource(job: Job, name: string): ModelSource {
  const path = `${job.one('folder')}/${name}`;
  const escaped = (text: string): string => text.split('/').map(encodeURIComponent).join('/');
  switch (job.one('source')) {
    case 'path':
      return ModelSource.uri(path);
    case 'file-uri':
      return ModelSource.uri(`file://${escaped(path)}`);
    case 'content-uri': {
      const hex = Array.from(encodeText(name), (byte) => byte.toString(16).padStart(2, '0'));
      return ModelSource.uri(`content://sdkgen.runner/${hex.join('')}`);
    }
    case 'buffer':
      return ModelSource.buffer(host.readFile(path));
    default:
      return ModelSource.asset(name);
  }
}

function sourceOf(job: Job): ModelSource {
  const needsWeights = ['buffer', 'content-uri'].includes(job.one('source'));
  return (needsWeights ? job.all('weight_file') : []).reduce(
    (source, name) => source.withWeights(name, fileSource(job, name)),
    fileSource(job, job.one('file')),
  );
}

function recordReport(report: LoadReport, record: Recorder): void {
  record('weights', WEIGHTS_MODE.indexOf(report.weights));
  record('route', ROUTE.indexOf(report.route));
  record('mapped_bytes', report.mappedBytes);
  record('copied_bytes', report.copiedBytes);
  record('cached_bytes', report.cachedBytes);
  for (const provider of report.providers) record('provider', provider);
  for (const note of report.notes) record('note', note);
}

function optionsOf(job: Job): LoadOptions {
  return {
    weights: WEIGHTS_MODE[Number(job.one('weights'))] ?? 'auto',
    cacheFolder: job.one('cache'),
    providers: job.all('provider').map((name) => ({ name })),
  };
}

async function loadCold(job: Job, load: Driver, inputs: never[], record: Recorder): Promise<void> {
  host.watchMemory();
  const source = sourceOf(job);
  let start = host.now();
  const { model, run } = await load(source, optionsOf(job));
  try {
    record('load_ms', host.now() - start);
    recordReport(model.loadReport, record);
    for (let index = 0; index <= Number(job.one('runs')); index++) {
      start = host.now();
      const outputs = await run(inputs);
      record(index === 0 ? 'first_run_ms' : 'run_ms', host.now() - start);
      if (index === 0) writeValues(job.one('outputs'), outputs);
    }
    record('private_peak_bytes', host.peakMemory());
    for (const sample of new Job(host.memoryTimeline()).all('memory')) record('memory', sample);
  } finally {
    await model.dispose();
  }
}

async function perform(job: Job, load: Driver, inputs: never[], record: Recorder): Promise<void> {
  record('runtime', ModelRuntime.version());
  await loadCold(job, load, inputs, record);
  for (let count = Number(job.one('warm_loads')); count > 0; count--) {
    const source = sourceOf(job);
    const start = host.now();
    const { model, run } = await load(source, optionsOf(job));
    record('warm_load_ms', host.now() - start);
    await run(inputs).finally(() => model.dispose());
  }
  record('retained_bytes', host.currentMemory());
}

/** The program's arguments are the file of jobs and the file for the results. */
export async function runJobs(
  drivers: Readonly<Record<string, Driver>>,
  bitsByCode: Readonly<Record<number, number>>,
): Promise<void> {
  const [jobs = '', results = ''] = host.arguments;
  const record: Recorder = (key, value) => {
    host.appendFile(results, encodeText(`${key}=${String(value).replace(/\n/g, ' ')}\n`).buffer);
  };
  const texts = decodeText(new Uint8Array(host.readFile(jobs))).split('\n\n');
  for (const job of texts.slice(0, -1).map((text) => new Job(text))) {
    try {
      const driver = drivers[job.one('model')];
      if (!driver) throw new Error(`The runner has no model ${job.one('model')}.`);
      await perform(job, driver, readValues(job.one('inputs'), bitsByCode) as never[], record);
    } catch (failure) {
      for (const [number, code] of ERROR_CODES) {
        if (failure instanceof ModelError && failure.code === code) record('error_code', number);
      }
      record('error', failure instanceof Error ? failure.message : String(failure));
    }
    // A blank line ends a result, so the harness can tell which job a crash belongs to.
    host.appendFile(results, encodeText('\n').buffer);
  }
}
