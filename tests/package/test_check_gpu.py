"""The bookkeeping of tools/check_gpu.py. `.ci/run benchmarks` runs its real stages."""

import sys

from programs import ROOT, run

RUNNER = """
import sys, time
print("this is", name := sys.argv[-1])
time.sleep(100 * (name == "hangs"))
sys.exit(name == "fails")
"""


def test_a_failure_stops_no_other_check_and_a_later_stage_keeps_the_report(tmp_path):
    (tmp_path / "site").mkdir()  # which stands for an earlier install
    for name in ["run", "fails", "hangs", "works"]:
        (tmp_path / f"{name}.py").write_text(RUNNER)
    script = [sys.executable, ROOT / "tools" / "check_gpu.py", "--work", tmp_path, "--jobs=3"]
    options = ["--backends=opencl", "--programs", tmp_path, "--limit=3"]
    assert run(*script, *options, "programs", check=False).returncode == 1
    run(*script, *options, "sanitizer")
    report = (tmp_path / "report.md").read_text()
    assert "| programs | fails | FAILED with status 1 |" in report
    assert "| programs | hangs | FAILED: out of time |" in report
    assert "| programs | works | passed |" in report
    assert "this is hangs" in report
