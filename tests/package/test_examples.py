import sys

from programs import ROOT, run


def test_quickstart():
    rows = run(sys.executable, ROOT / "examples" / "quickstart.py").stdout.splitlines()
    errors = {row.split()[0]: float(row.split()[-1]) for row in rows if "error" in row}
    assert errors["float32"] > 1e-5
    assert errors["double32"] < 1e-9
    assert "on this device" in rows[-2]
    assert float(rows[-1].split()[-1]) < 1e-12
