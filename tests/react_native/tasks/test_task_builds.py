"""The tests of the platforms' builds once more, with this folder's SDK."""

from tests.react_native import test_platform_builds as builds

on_release = builds.on_release

test_the_java_compiles_against_android_and_stand_ins_for_react_native = (
    builds.test_the_java_compiles_against_android_and_stand_ins_for_react_native
)
test_the_module_compiles_to_ios_arm64_objects = builds.test_the_module_compiles_to_ios_arm64_objects
test_cmake_builds_the_library_inside_a_stand_in_app = (
    builds.test_cmake_builds_the_library_inside_a_stand_in_app
)
