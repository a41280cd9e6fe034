"""Real tokenizers, fetched once."""

from pathlib import Path

from tests.rigs.downloads import hub_file

REPOSITORIES = {
    "MiniLM": "sentence-transformers/all-MiniLM-L6-v2",
    "BERT cased": "google-bert/bert-base-cased",
    "GPT-2": "openai-community/gpt2",
    "SmolLM2": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "T5": "google-t5/t5-small",
    "XLM-RoBERTa": "FacebookAI/xlm-roberta-base",
}


def published(name: str) -> Path:
    return hub_file(REPOSITORIES[name], "tokenizer.json")
