"""The checks that the tests on ART rely on can fail."""

import pytest

from sdkgen.toolchain.compiler import CXX_FLAGS, find_compiler, system_includes
from sdkgen.toolchain.jdk import find_jdk
from sdkgen.toolchain.machine import host_machine
from tests.native.vms import PROGRAMS
from tests.rigs.android.art.programs import art_command
from tests.rigs.native.programs import compile_java, read_sources, run_checking_jni

LOAD = "public class Load { public static void main(String[] a) { System.load(a[0]); } }"


def test_a_planted_jni_warning_fails_a_run_whatever_the_log_level(monkeypatch):
    compiler = find_compiler(host_machine())
    flags = [*CXX_FLAGS, *system_includes(find_jdk().include_folders)]
    objects = compiler.compile(read_sources(PROGRAMS / "art/planted_warning.cpp"), ".cpp", flags)
    library = compiler.link("libplanted.so", objects, ["-shared"])
    command = art_command([compile_java({"Load.java": LOAD})], [library.parent])
    monkeypatch.setenv("ANDROID_LOG_TAGS", "*:e")

    with pytest.raises(AssertionError, match="attempt to register 0 native methods") as failure:
        run_checking_jni([*command, "Load", library])

    assert "exit code" not in str(failure.value)
