"""Images."""

from pyported.migrate.kinds import Form, Kind, Type
from pyported.migrate.translate.builtins.common import MATRIX
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.toolboxes.checks import finite
from pyported.migrate.translate.emit.code import Code, call_code, code
from pyported.migrate.translate.emit.ops.convert import as_float, as_number, require_rank
from pyported.migrate.translate.emit.ops.operators import saturated
from pyported.migrate.translate.emit.ops.strings import as_text
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

_WHITE = {Type.UINT8: 255, Type.UINT16: 65535}
_FRACTIONS = (Type.FLOAT, Type.INT, Type.BOOL)
_EDGES = {"replicate": "nearest", "symmetric": "reflect", "circular": "wrap"}


def _image(call: BuiltinCall, count: int = 1, most: int | None = None) -> Code:
    image = as_number(call.takes(count, most)[0])
    if image.kind.type not in (*_WHITE, *_FRACTIONS):
        raise call.refuse("of an image of this type")
    return image


def _in_type_of(image: Code, values: Code) -> Code:
    return saturated(values, image.kind.type) if image.kind.type in _WHITE else values


@table.builtin("imread")
def _imread(call: BuiltinCall) -> Code:
    kind = call.seen or Kind(Type.UINT8, Form.ARRAY, 3)
    return code("np.array(Image.open({}))", as_text(*call.takes(1)), kind=kind)


@table.builtin("imwrite")
def _imwrite(call: BuiltinCall) -> Code:
    image, path = call.takes(2)
    if image.kind.type is not Type.UINT8:
        image = saturated(code("255 * {}", _as_fractions(image)), Type.UINT8)
    return code("Image.fromarray({}).save({})", image, as_text(path))


def _as_fractions(image: Code) -> Code:
    if white := _WHITE.get(image.kind.type):
        return code("{} / {}", image, white, kind=image.kind.of(Type.FLOAT), has_floats=True)
    return as_float(image)


@table.builtin("im2double")
def _im2double(call: BuiltinCall) -> Code:
    return _as_fractions(_image(call))


@table.builtin("im2uint8")
def _im2uint8(call: BuiltinCall) -> Code:
    image = _image(call)
    if image.kind.type is Type.UINT8:
        return image
    return saturated(code("255 * {}", _as_fractions(image), kind=image.kind), Type.UINT8)


@table.builtin("rgb2gray")
def _rgb2gray(call: BuiltinCall) -> Code:
    image = _image(call)
    if image.kind.rank != 3 or image.kind.type is Type.BOOL:
        raise call.refuse("of other than an image in three colours")
    return _in_type_of(image, code("{} @ [0.298936, 0.587043, 0.114021]", image, kind=MATRIX))


@table.builtin("imcomplement")
def _imcomplement(call: BuiltinCall) -> Code:
    image = _image(call)
    is_fraction = image.kind.type in (Type.FLOAT, Type.INT)
    return code(
        "1 - {}" if is_fraction else "np.invert({})", image, kind=image.kind.of(image.kind.type)
    )


@table.builtin("imfilter")
def _imfilter(call: BuiltinCall) -> Code:
    image, weights = require_rank(_image(call, 2, 3)), as_number(call.args[1])
    if image.kind.rank < 2 or weights.kind.form is not Form.MATRIX or image.kind.type is Type.BOOL:
        raise call.refuse("of other than an image and a matrix")
    mode = _EDGES[call.word(2, *_EDGES)] if call.args[2:] else "constant"
    # Of an even number of weights, Octave takes the one before the middle for the centre.
    origin = code("np.remainder(np.shape({}), 2) - 1", weights := _per_colour(image, weights))
    given = code("np.asarray({}, float)", image), weights
    kind = image.kind.of(Type.FLOAT)
    filtered = call_code("scipy.ndimage.correlate", *given, kind=kind, mode=mode, origin=origin)
    return _in_type_of(image, filtered)


def _per_colour(image: Code, weights: Code) -> Code:
    return code("{}[:, :, None]", weights) if image.kind.rank == 3 else weights


@table.builtin("medfilt2")
def _medfilt2(call: BuiltinCall) -> Code:
    image = _image(call)
    if image.kind.form is not Form.MATRIX:
        raise call.refuse("of other than a matrix")
    return code(
        "scipy.ndimage.median_filter({}, 3, mode='constant')", finite(image), kind=image.kind
    )
