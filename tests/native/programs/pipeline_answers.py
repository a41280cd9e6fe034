"""Writes answers.json with what transformers' own pipelines say, in the exporter's Python."""

import json
import sys
from pathlib import Path

import torch
from transformers import pipeline

task, repository, *inputs = sys.argv[1:]
pipe = pipeline(task, repository, device="cpu")
if task == "feature-extraction":
    # The model's card takes the mean of the tokens, and normalises it.
    means = (torch.tensor(pipe(text, truncation=True))[0].mean(0) for text in inputs)
    answers = [{"embedding": (mean / mean.norm()).tolist()} for mean in means]
elif task == "text-classification":
    answers = [{"labels": pipe(text, top_k=5, truncation=True)} for text in inputs]
else:
    answers = [{"labels": pipe(path, top_k=5)} for path in inputs]
if task != "image-classification":
    for answer, text in zip(answers, inputs, strict=True):
        answer["tokens"] = pipe.tokenizer(text, truncation=True)["input_ids"]
Path("answers.json").write_text(json.dumps(answers))
