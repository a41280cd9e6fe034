"""Writes answers.json from transformers. Takes a repository, a count of tokens and the prompts."""

import json
import sys
from pathlib import Path

from transformers import AutoModelForCausalLM, AutoTokenizer

repository, count, *prompts = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(repository)
model = AutoModelForCausalLM.from_pretrained(repository)
answers = []
for prompt in prompts:
    inputs = tokenizer(prompt, return_tensors="pt")
    [tokens] = inputs["input_ids"].tolist()
    [whole] = model.generate(**inputs, max_new_tokens=int(count), do_sample=False).tolist()
    generated = whole[len(tokens) :]
    text = tokenizer.decode(generated, skip_special_tokens=True, clean_up_tokenization_spaces=False)
    answers.append({"tokens": tokens, "generated_tokens": generated, "text": text})
Path("answers.json").write_text(json.dumps(answers))
