"""Has the harness do its jobs on ART on this computer, which is far quicker than over adb."""

from collections.abc import Sequence
from pathlib import Path

from sdkgen.cases import Case, Limits
from sdkgen.codegen.sdk import Sdk
from sdkgen.codegen.targets import TARGETS, renderer_for
from sdkgen.harness.bindings.base import Launch
from sdkgen.harness.bindings.java.binding import JNI_WARNING, JniBinding, runner_sources
from sdkgen.harness.protocol.job import Job
from sdkgen.harness.sites.base import Site
from sdkgen.toolchain.jdk import build_jar
from tests.rigs.android.art.programs import art_command
from tests.rigs.android.tools import android_jar
from tests.rigs.native.programs import library_folder


class ArtBinding(JniBinding):
    def install(
        self, site: Site, case: Case, sdk: Sdk, jobs: Sequence[Job], limits: Limits
    ) -> Launch:
        render = renderer_for(sdk)
        sources = TARGETS["android"].files(render) | runner_sources(render)
        jar = build_jar(sources, options=["-classpath", str(android_jar())])
        libraries = library_folder(Path(site.path, "lib"), sdk, runtime=case.runtime)
        argv = [*art_command([jar], [libraries]), "sdkgen.runner.Runner", str(libraries)]
        return Launch(argv, complaint=JNI_WARNING)
