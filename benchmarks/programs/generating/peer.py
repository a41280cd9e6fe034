"""onnxruntime-genai's side of benchmarks/generating.py, which describes the lines."""

import json
import sys
import time

import onnxruntime
import onnxruntime_genai as genai


def main(folder: str, threads: int, context: int) -> None:
    print(onnxruntime.__version__, flush=True)
    model = tokenizer = None
    for order in sys.stdin:
        count, prompt = order.rstrip("\n").split(" ", 1)
        start = time.perf_counter()
        if model is None or tokenizer is None:
            config = genai.Config(folder)
            options = {"session_options": {"intra_op_num_threads": threads}}
            config.overlay(json.dumps({"model": {"decoder": options}}))
            model = genai.Model(config)
            tokenizer = genai.Tokenizer(model)
        ids = tokenizer.encode(prompt)
        parameters = genai.GeneratorParams(model)
        # Like the SDK here, it does not stop by itself.
        parameters.set_search_options(max_length=context, min_length=context)
        generator, stream, times = genai.Generator(model, parameters), tokenizer.create_stream(), []
        generator.append_tokens(ids)
        for _ in range(int(count)):
            generator.generate_next_token()
            stream.decode(generator.get_next_tokens()[0])
            times.append(time.perf_counter())
        speed = (len(times) - 1) / (times[-1] - times[0]) if len(times) > 1 else 0
        del generator
        print(1000 * (times[0] - start), speed, len(ids), len(times), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
