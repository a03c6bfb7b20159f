"""OpenVINO, imported without its usage reporting."""

import sys

# `import openvino` also loads its model converter, which reports to a Google Analytics account unless the user has
# opted out. It takes a failed import of the converter in its stride, and polarqa has no use for it.
_CONVERTER = "openvino.tools.ovc"
_is_blocked_here = _CONVERTER not in sys.modules
if _is_blocked_here:
    sys.modules[_CONVERTER] = None  # type: ignore[assignment]
try:
    import openvino
    import openvino.opset13
    import openvino.passes
finally:
    if _is_blocked_here:
        del sys.modules[_CONVERTER]

__all__ = ["openvino"]
