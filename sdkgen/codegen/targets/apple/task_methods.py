"""The methods of a model's class that take text or pictures."""

import re
from dataclasses import dataclass

from sdkgen.codegen.names import upper_first
from sdkgen.codegen.sdk import ModelClass, Sdk
from sdkgen.codegen.targets.apple.spelling import objc_type
from sdkgen.tasks.spec import BEST_LABELS

_WITH_IMAGE_IO = "__has_include(<ImageIO/ImageIO.h>)"
_WITH_UIKIT = "__has_include(<UIKit/UIKit.h>)"
_UPRIGHT = "orientation:kCGImagePropertyOrientationUp"
# One character of a C string, so that a line never ends inside an escape.
_LITERAL_LINE = re.compile(r"(?:\\.|.){1,72}")

Part = tuple[str, str, str]
"""A keyword of a selector, with its parameter's type and name."""


@dataclass(frozen=True)
class TaskMethod:
    """The templates write each both blocking and with a completion handler."""

    summary: str
    swift_name: str
    result: str
    """The class, without its asterisk."""
    parts: list[Part]
    call: str
    """What makes its work. It lacks the last argument, which is the timing, and the bracket."""
    condition: str | None = None
    """For the preprocessor, if not every system has the parameters' types."""

    @property
    def swift_labels(self) -> str:
        return "_:" + "".join(f"{keyword}:" for keyword, _, _ in self.parts[1:])


def task_methods(sdk: Sdk, model: ModelClass) -> list[TaskMethod]:
    match model.tasks.task:
        case "text-embedding":
            methods = _embedding(sdk.name, model)
        case "text-classification":
            methods = _text_classification(sdk.name)
        case "image-classification":
            methods = _image_classification(sdk.name)
        case "text-generation":
            methods = [_completion(sdk.name)]
        case None:
            methods = []
    return methods + _preparing(sdk.name, model)


def description_lines(description: str) -> list[str]:
    """A task's description, which is JSON in ASCII, as C strings for the compiler to join."""
    # A question mark could start a trigraph.
    escaped = re.sub(r'["\\?]', r"\\\g<0>", description)
    return [f'"{line}"' for line in _LITERAL_LINE.findall(escaped)]


def _options(prefix: str) -> Part:
    return ("options", f"nullable {prefix}RunOptions *", "options")


def _embedding(prefix: str, model: ModelClass) -> list[TaskMethod]:
    assert model.tasks.embedding is not None
    vector = f"{prefix}Float32Tensor"
    length = ", whose length is 1" if model.tasks.embedding.normalize else ""
    forms = [
        (f"The text's vector{length}.", vector, ("embedText", "NSString *", "text"), "embed"),
        (
            "A vector for each text, in the same order.",
            f"NSArray<{vector} *>",
            ("embedTexts", "NSArray<NSString *> *", "texts"),
            "embed_all",
        ),
    ]
    return [
        TaskMethod(summary, "embed", result, [first, *more], f"_text.{call}({first[2]}, {options}")
        for summary, result, first, call in forms
        for more, options in (([], "nil"), ([_options(prefix)], "options"))
    ]


def _classify(
    prefix: str, subject: str, parts: list[Part], call: str, condition: str | None = None
) -> TaskMethod:
    summary = f"The best {BEST_LABELS} labels for {subject}, best first."
    labels = f"NSArray<{prefix}Label *>"
    return TaskMethod(summary, "classify", labels, parts, f"{call}, {BEST_LABELS}, nil", condition)


def _classify_with_count(prefix: str, subject: str, parts: list[Part], call: str) -> TaskMethod:
    return TaskMethod(
        f"The best `count` labels for {subject}, best first.",
        "classify",
        f"NSArray<{prefix}Label *>",
        [*parts, ("count", "NSInteger", "count"), _options(prefix)],
        f"{call}, count, options",
    )


def _text_classification(prefix: str) -> list[TaskMethod]:
    text, pair = ("classifyText", "NSString *", "text"), ("pair", "NSString *", "pair")
    forms = [
        ("a text", [text], "_text.classify(text, nil"),
        ("two texts that the model reads together", [text, pair], "_text.classify(text, pair"),
    ]
    return [make(prefix, *form) for form in forms for make in (_classify, _classify_with_count)]


def _image_classification(prefix: str) -> list[TaskMethod]:
    own = ("a picture", [("classifyPicture", f"{prefix}Picture *", "picture")])
    start = f"_pictures.classify([{prefix}Picture"
    return [
        _classify(prefix, *own, "_pictures.classify(picture"),
        _classify_with_count(prefix, *own, "_pictures.classify(picture"),
        _classify(
            prefix,
            "an image in any orientation",
            [("classifyImage", "UIImage *", "image")],
            f"{start} uiImage:image]",
            _WITH_UIKIT,
        ),
        _classify(
            prefix,
            "an upright image",
            [("classifyCGImage", "CGImageRef", "image")],
            f"{start} cgImage:image {_UPRIGHT}]",
            _WITH_IMAGE_IO,
        ),
        _classify(
            prefix,
            "an upright frame",
            [("classifyPixelBuffer", "CVPixelBufferRef", "buffer")],
            f"{start} pixelBuffer:buffer {_UPRIGHT}]",
            _WITH_IMAGE_IO,
        ),
    ]


def _completion(prefix: str) -> TaskMethod:
    return TaskMethod(
        "Generates the text that follows the prompt.",
        "complete",
        f"{prefix}GenerationResult",
        [
            ("complete", "NSString *", "prompt"),
            ("options", f"nullable {prefix}GenerationOptions *", "options"),
            ("onText", f"nullable {prefix}TextListener", "onText"),
        ],
        "_text.complete(prompt, options, onText",
    )


def _preparing(prefix: str, model: ModelClass) -> list[TaskMethod]:
    methods = []
    inputs = zip(model.picture_members, model.tasks.pictures, strict=True)
    for index, (member, picture) in enumerate(inputs):
        name = f"prepare{upper_first(member.identifier)}"
        size = f"{picture.width} by {picture.height} pixels"
        methods += [
            TaskMethod(
                f"Makes the input `{member.identifier}`, of {size}, from a picture.",
                name,
                f"{prefix}PreparedPicture<{objc_type(member, prefix)}>",
                [(name, f"{prefix}Picture *", "picture"), *more],
                f"_pictures.prepare({index}, picture, {options}",
            )
            for more, options in (([], "nil"), ([_options(prefix)], "options"))
        ]
    return methods
