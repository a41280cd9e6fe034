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
        count, turn, prompt = order.rstrip("\n").split(" ", 2)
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
        generator, stream = genai.Generator(model, parameters), tokenizer.create_stream()
        generator.append_tokens(ids)
        seconds = []
        for number in range(int(count)):
            generator.generate_next_token()
            stream.decode(generator.get_next_tokens()[0])
            seconds.append(time.perf_counter() - start)
            if int(turn) and number % int(turn) == 0:
                print("waiting", flush=True)
                sys.stdin.readline()
            start = time.perf_counter()
        first, *later = seconds
        del generator
        speed = len(later) / sum(later) if later else 0
        print(1000 * first, speed, len(ids), len(seconds), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
