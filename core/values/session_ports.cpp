#include "session_ports.h"

#include "../base/text.h"

namespace sdkgen_core {
namespace {

const char* name_of_code(ONNXTensorElementDataType code) {
  return name_of(element_type_from_runtime_code(code));
}

SessionPort read_type(const OrtTypeInfo* info) {
  const OrtApi& api = ort();
  const auto inner = [](const Owned<OrtTypeInfo>& type) {
    return read_type(type.get()).type + ">";
  };
  SessionPort port;
  switch (query<ONNXType>(api.GetOnnxTypeFromTypeInfo, info)) {
    case ONNX_TYPE_TENSOR: {
      const auto* tensor =
          query<const OrtTensorTypeAndShapeInfo*>(api.CastTypeInfoToTensorInfo, info);
      port.type = name_of_code(query<ONNXTensorElementDataType>(api.GetTensorElementType, tensor));
      port.shape.resize(query<std::size_t>(api.GetDimensionsCount, tensor));
      check(api.GetDimensions(tensor, port.shape.data(), port.shape.size()));
      std::vector<const char*> symbols(port.shape.size(), "");
      check(api.GetSymbolicDimensions(tensor, symbols.data(), symbols.size()));
      port.symbols.assign(symbols.begin(), symbols.end());
      break;
    }
    case ONNX_TYPE_SEQUENCE: {
      const auto* sequence =
          query<const OrtSequenceTypeInfo*>(api.CastTypeInfoToSequenceTypeInfo, info);
      port.type = "sequence<" + inner(create<OrtTypeInfo>(api.GetSequenceElementType, sequence));
      break;
    }
    case ONNX_TYPE_MAP: {
      const auto* map = query<const OrtMapTypeInfo*>(api.CastTypeInfoToMapTypeInfo, info);
      const std::string key =
          name_of_code(query<ONNXTensorElementDataType>(api.GetMapKeyType, map));
      port.type = "map<" + key + "," + inner(create<OrtTypeInfo>(api.GetMapValueType, map));
      break;
    }
    case ONNX_TYPE_OPTIONAL: {
      const auto* optional =
          query<const OrtOptionalTypeInfo*>(api.CastTypeInfoToOptionalTypeInfo, info);
      port.type =
          "optional<" + inner(create<OrtTypeInfo>(api.GetOptionalContainedTypeInfo, optional));
      break;
    }
    default:
      port.type = "unsupported";
  }
  return port;
}

template <typename Count, typename Name, typename Type>
std::vector<SessionPort> read_ports(const OrtSession* session, Count count, Name name, Type type) {
  std::vector<SessionPort> ports(query<std::size_t>(count, session));
  for (std::size_t i = 0; i < ports.size(); ++i) {
    ports[i] = read_type(create<OrtTypeInfo>(type, session, i).get());
    ports[i].name = take_string(query<char*>(name, session, i, default_allocator()));
  }
  return ports;
}

}  // namespace

bool SessionPort::is_required() const { return !has_default && !starts_with(type, "optional<"); }

std::vector<SessionPort> inputs_of(const OrtSession* session) {
  const OrtApi& api = ort();
  auto inputs = read_ports(session, api.SessionGetInputCount, api.SessionGetInputName,
                           api.SessionGetInputTypeInfo);
  for (SessionPort& port : read_ports(session, api.SessionGetOverridableInitializerCount,
                                      api.SessionGetOverridableInitializerName,
                                      api.SessionGetOverridableInitializerTypeInfo)) {
    port.has_default = true;
    inputs.push_back(std::move(port));
  }
  return inputs;
}

std::vector<SessionPort> outputs_of(const OrtSession* session) {
  const OrtApi& api = ort();
  return read_ports(session, api.SessionGetOutputCount, api.SessionGetOutputName,
                    api.SessionGetOutputTypeInfo);
}

}  // namespace sdkgen_core
