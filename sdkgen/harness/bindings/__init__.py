"""How each binding's SDK and runner are built and started."""

from sdkgen.harness.bindings.base import Binding
from sdkgen.harness.bindings.java.binding import JniBinding
from sdkgen.harness.bindings.objc import ObjcBinding
from sdkgen.harness.bindings.react_native.binding import ReactNativeBinding

BINDINGS: dict[str, Binding] = {
    "jni": JniBinding(),
    "objc": ObjcBinding(),
    "react-native": ReactNativeBinding(),
}
