"""Images: their files, classes, colours and contrast."""

from functools import partial, reduce

from pyported.migrate.kinds import FLOAT, INT, NOTHING, Form, Kind, Type
from pyported.migrate.translate.builtins.common import COLUMN, MATRIX, several, written_options
from pyported.migrate.translate.builtins.context import require
from pyported.migrate.translate.builtins.guards import finite
from pyported.migrate.translate.builtins.operands import doubles, reals, vector, whole
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import Code, call_code, code, constant, plus
from pyported.migrate.translate.emit.handles import function_argument
from pyported.migrate.translate.emit.ops.convert import as_float, as_number, as_scalar, require_rank
from pyported.migrate.translate.emit.ops.operators import binary, saturated
from pyported.migrate.translate.emit.ops.strings import as_text
from pyported.migrate.translate.emit.table import BuiltinCall
from pyported.syntax import tree

table = BuiltinTable()

_WHITE = {Type.UINT8: 255, Type.UINT16: 65535}
_FRACTIONS = (Type.FLOAT, Type.INT, Type.BOOL)
_COLOURS = Kind(Type.FLOAT, Form.ARRAY, 3)
_OPERATORS = {"imadd": "+", "imsubtract": "-", "immultiply": ".*", "imdivide": "./"}


def image(call: BuiltinCall, count: int = 1, most: int | None = None) -> Code:
    """The first of the call's ``count`` (up to ``most``) arguments."""
    pixels = as_number(call.takes(count, most)[0])
    if pixels.kind.type not in (*_WHITE, *_FRACTIONS):
        raise call.refuse("of an image of this type")
    return pixels


def plane(call: BuiltinCall, count: int = 1, most: int | None = None) -> Code:
    """The same, for a function that is translated only for one colour."""
    pixels = require_rank(image(call, count, most))
    if pixels.kind.form is not Form.MATRIX:
        raise call.refuse("of other than a matrix")
    return pixels


def without_nan(pixels: Code) -> Code:
    return finite(pixels) if pixels.kind.type is Type.FLOAT else pixels


def in_type_of(pixels: Code, values: Code) -> Code:
    """``values``, which are on the scale of ``pixels``, in its class."""
    return saturated(values, pixels.kind.type) if pixels.kind.type in _WHITE else values


def as_fractions(pixels: Code) -> Code:
    if white := _WHITE.get(pixels.kind.type):
        return code("{} / {}", pixels, white, kind=pixels.kind.of(Type.FLOAT), has_floats=True)
    return as_float(pixels)


def from_fractions(fractions: Code, type_: Type) -> Code:
    if type_ not in _WHITE:
        return fractions
    return saturated(code("{} * {}", _WHITE[type_], fractions, kind=fractions.kind), type_)


@table.builtin("imread")
def _imread(call: BuiltinCall) -> Code:
    path, *rest = call.takes(1, 3)
    picture = code("Image.open({})", as_text(path))
    words = [(arg.text or "").lower() for arg in rest]
    if words[:1] not in ([], [""], ["index"], ["frames"]):
        del rest[0], words[0]  # the format, which the file itself tells
    if rest:
        if words not in ([""], ["index", ""], ["frames", ""]):
            raise call.refuse("with these options")
        picture = code("ImageSequence.Iterator({})[{}]", picture, plus(whole(rest[-1]), -1))
    kind = call.seen or _COLOURS.of(Type.UINT8)
    return code(f"_pixels({{}}, {{}}, np.{kind.type})", picture, max(kind.rank, 2), kind=kind)


@table.builtin("imwrite")
def _imwrite(call: BuiltinCall) -> Code:
    pixels, path = image(call, 2, 5), call.args[1]
    has_format = len(call.args) % 2
    options = written_options(call, 2 + has_format, "quality")
    if path.kind.type is not Type.TEXT or (has_format and call.text(2) is None):
        raise call.refuse("with a colour map, or a format that is not written out")
    if pixels.kind.type not in (*_WHITE, Type.BOOL):
        pixels = from_fractions(as_fractions(pixels), Type.UINT8)
    named = [word.lower() for word in [call.text(2)] if word and has_format]
    formats = ({"jpg": "jpeg", "tif": "tiff"}.get(word, word) for word in named)
    quality = {name: whole(value) for name, value in options.items()}
    return call_code(
        code("Image.fromarray({}).save", pixels), path, *formats, kind=NOTHING, **quality
    )


@table.builtin("im2double", "im2uint8", "im2uint16")
def _in_class(call: BuiltinCall) -> Code:
    pixels, name = image(call), call.name.removeprefix("im2")
    if pixels.kind.type == name:
        return pixels
    return from_fractions(as_fractions(pixels), Type.FLOAT if name == "double" else Type(name))


@table.builtin("mat2gray", floats=True)
def _mat2gray(call: BuiltinCall) -> Code:
    values = without_nan(require_rank(image(call, 1, 2)))
    if not values.kind.rank:
        raise call.refuse("of one number")
    return call_code(
        "_mat2gray", values, *map(doubles, call.args[1:]), kind=values.kind.of(Type.FLOAT)
    )


def _in_colours(call: BuiltinCall) -> Code:
    pixels = image(call)
    if pixels.kind.rank != 3 or pixels.kind.type is Type.BOOL:
        raise call.refuse("of other than an image in three colours")
    return pixels


def _gray(pixels: Code) -> Code:
    return in_type_of(pixels, code("{} @ [0.298936, 0.587043, 0.114021]", pixels, kind=MATRIX))


@table.builtin("rgb2gray")
def _rgb2gray(call: BuiltinCall) -> Code:
    return _gray(_in_colours(call))


@table.builtin("rgb2hsv", "hsv2rgb", floats=True)
def _colour_space(call: BuiltinCall) -> Code:
    colours = as_fractions(without_nan(image(call)))
    if require_rank(colours).kind.form not in (Form.ROW, Form.MATRIX, Form.ARRAY):
        raise call.refuse("of other than colours")
    message = "each part of a colour must be from 0 to 1"
    require(call, "0 <= np.min({0}) <= np.max({0}) <= 1", colours, message=message)
    return call_code(call.name.replace("2", "_to_"), colours, kind=colours.kind.of(Type.FLOAT))


@table.builtin("ind2rgb", floats=True)
def _ind2rgb(call: BuiltinCall) -> Code:
    places, colours = plane(call, 2), doubles(call.args[1])
    if colours.kind.form is not Form.MATRIX or places.kind.type is Type.BOOL:
        raise call.refuse("of other than numbers and a colour map")
    places = places if places.kind.type in _WHITE else code("_indices({})", places)
    return code("{}[{}]", colours, places, kind=_COLOURS)


@table.builtin("label2rgb")
def _label2rgb(call: BuiltinCall) -> Code:
    labels = call.scope.temporary(doubles(plane(call)), "labels")
    count = code("int({}.max())", labels, kind=INT)
    jet = tree.FunctionHandle("jet", span=call.node.span)
    colours = function_argument(call.expressions, jet, [count])
    template = "np.vstack([[1, 1, 1], {}])[_indices({} + 1)]"
    return from_fractions(code(template, colours, labels, kind=_COLOURS), Type.UINT8)


@table.builtin("imlincomb")
def _imlincomb(call: BuiltinCall) -> Code:
    weights, images = call.takes(2, 8)[::2], [require_rank(x) for x in call.args[1::2]]
    if len(weights) != len(images) or len({(x.kind.type, x.kind.form) for x in images}) > 1:
        raise call.refuse("of other than weights and images that are alike")
    if images[0].kind.type not in (*_WHITE, Type.FLOAT):
        raise call.refuse("of an image of this type")
    pairs = zip(weights, images, strict=True)
    terms = (binary("*", as_scalar(reals(doubles(k))), as_float(x)) for k, x in pairs)
    return in_type_of(images[0], reduce(partial(binary, "+"), terms))


@table.builtin("imquantize", floats=True)
def _imquantize(call: BuiltinCall) -> Code:
    pixels, levels = without_nan(plane(call, 2)), finite(vector(reals(doubles(call.args[1]))))
    return code("np.searchsorted(np.sort({}), {}) + 1.0", levels, pixels, kind=MATRIX)


@table.builtin("imcomplement")
def _imcomplement(call: BuiltinCall) -> Code:
    pixels = image(call)
    template = "1 - {}" if pixels.kind.type in (Type.FLOAT, Type.INT) else "np.invert({})"
    return code(template, pixels, kind=pixels.kind.of(pixels.kind.type))


@table.builtin(*_OPERATORS, "imabsdiff")
def _arithmetic(call: BuiltinCall) -> Code:
    first, second = require_rank(image(call, 2)), require_rank(as_number(call.args[1]))
    is_number = second.kind.is_scalar and second.kind.type in (Type.INT, Type.FLOAT)
    is_alike = (first.kind.type, first.kind.form) == (second.kind.type, second.kind.form)
    if first.kind.type is Type.BOOL or not (is_alike or (is_number and call.name in _OPERATORS)):
        raise call.refuse("of logical values, or of images of two classes")
    if call.name in _OPERATORS:
        return binary(_OPERATORS[call.name], first, second)
    if first.kind.type not in _WHITE:
        return code("np.abs({} - {})", first, second, kind=first.kind.of(Type.FLOAT))
    template = "np.maximum({0}, {1}) - np.minimum({0}, {1})"
    return code(template, first, second, kind=first.kind.of(first.kind.type))


@table.builtin("im2bw")
def _im2bw(call: BuiltinCall) -> Code:
    pixels = require_rank(image(call, 1, 2))
    level = as_scalar(doubles(call.args[1])) if call.args[1:] else constant(0.5)
    if pixels.kind.type is Type.BOOL or pixels.kind.rank < 2:
        raise call.refuse("of other than an image in grays or colours")
    gray = _gray(pixels) if pixels.kind.rank == 3 else pixels
    return code("{} > {}", as_fractions(gray), level, kind=MATRIX.of(Type.BOOL))


def _levels(call: BuiltinCall, pixels: Code) -> Code:
    """How many pixels have each of the 256 levels of uint8."""
    if pixels.kind.type is Type.BOOL:
        raise call.refuse("of logical values")
    if pixels.kind.type is not Type.UINT8:
        pixels = from_fractions(as_fractions(without_nan(pixels)), Type.UINT8)
    return code("np.bincount({}.ravel(), minlength=256)", pixels, kind=COLUMN.of(Type.INT))


@table.builtin("graythresh", floats=True)
def _graythresh(call: BuiltinCall) -> Code:
    pixels = _gray(_in_colours(call)) if image(call).kind.rank == 3 else plane(call)
    pixels = call.scope.temporary(pixels, "gray")
    if pixels.kind.type is Type.UINT16:
        raise call.refuse("of uint16")
    require(call, "min({}.shape) > 1", pixels, message="an image needs several rows and columns")
    return code("_otsu_level({})", _levels(call, pixels), kind=FLOAT)


@table.builtin("imhist")
def _imhist(call: BuiltinCall) -> Code:
    pixels = without_nan(require_rank(image(call, 1, 2)))
    count = constant(2 if pixels.kind.type is Type.BOOL else 256)
    count = call.scope.temporary(whole(call.args[1]), "bins") if call.args[1:] else count
    white = _WHITE.get(pixels.kind.type, 1)
    counts = code("_imhist({}, {}, {})", pixels, count, white, kind=COLUMN.of(Type.INT))
    if pixels.kind.type is Type.UINT8 and count.number == 256:
        counts = _levels(call, pixels)
    levels = code("np.linspace(0, {}, {})", white, count, kind=COLUMN)
    if call.nargout:
        return several(counts, levels)
    return call_code("plt.stem", levels, counts, markerfmt=" ")


@table.builtin("entropy", floats=True)
def _entropy(call: BuiltinCall) -> Code:
    pixels = plane(call)
    require(call, "np.size({})", pixels, message="an image needs pixels")
    return code("scipy.stats.entropy({}, base=2)", _levels(call, pixels), kind=FLOAT)


@table.builtin("rgb2ycbcr", "ycbcr2rgb")
def _luma_and_chroma(call: BuiltinCall) -> Code:
    pixels = _in_colours(call)
    options = {"inverse": True} if call.name == "ycbcr2rgb" else {}
    colours = call_code("_ycbcr", as_fractions(without_nan(pixels)), kind=_COLOURS, **options)
    return from_fractions(colours, pixels.kind.type)


@table.builtin("imadjust")
def _imadjust(call: BuiltinCall) -> Code:
    has_colours = image(call, 1, 4).kind.rank == 3 and call.is_given(1)
    pixels = without_nan(image(call, 1, 4) if has_colours else plane(call, 1, 4))
    if pixels.kind.type is Type.BOOL or any(x.kind.rank > 1 for x in call.args[1:]):
        raise call.refuse("of logical values, or with limits for each colour")
    if pixels.kind.type not in _WHITE and not has_colours:
        require(call, "{}.shape[1] != 3", pixels, message="three columns would be a colour map")
    fractions = as_fractions(pixels)
    if white := _WHITE.get(pixels.kind.type):
        fractions = code("_even_levels({})[{}]", white + 1, pixels, kind=fractions.kind)
    fractions = call.scope.temporary(fractions, "fractions")
    limits = [doubles(call.args[k]) if call.is_given(k) else code("(0, 1)") for k in (1, 2)]
    if not call.args[1:]:
        limits[0] = code("_stretchlim({})", as_fractions(pixels))
    given = fractions, *limits, *(as_scalar(doubles(x)) for x in call.args[3:])
    return from_fractions(call_code("_imadjust", *given, kind=fractions.kind), pixels.kind.type)


@table.builtin("stretchlim", floats=True)
def _stretchlim(call: BuiltinCall) -> Code:
    return code("_stretchlim({})", as_fractions(without_nan(plane(call))), kind=COLUMN)


@table.builtin("histeq", floats=True)
def _histeq(call: BuiltinCall) -> Code:
    pixels = without_nan(plane(call, 1, 2))
    return call_code("_histeq", pixels, *map(whole, call.args[1:]), kind=MATRIX)


@table.builtin("imnoise")
def _imnoise(call: BuiltinCall) -> Code:
    pixels, numbers = require_rank(image(call, 2, 4)), call.args[2:]
    if pixels.kind.type is Type.BOOL or pixels.kind.rank < 2 or call.text(1) is None:
        raise call.refuse("of logical values, or of a kind that is not written out")
    sort = call.word(1, "gaussian", "speckle", "salt & pepper", "salt and pepper")
    defaults = {"gaussian": [0, 0.01], "speckle": [0.04]}.get(sort, [0.05])
    if len(numbers) > len(defaults):
        raise call.refuse()
    given = [*(as_scalar(doubles(x)) for x in numbers), *map(constant, defaults[len(numbers) :])]
    fractions = call.scope.temporary(as_fractions(pixels), "fractions")
    drawn = code(
        f"np.random.{'rand' if sort.startswith('salt') else 'randn'}(*{{}}.shape)", fractions
    )
    template = {
        "gaussian": "{0} + ({2} + {1} * _sqrt({3}))",
        "speckle": "{0} * (1 + {1} * _sqrt({2}))",
    }.get(sort, "_salt_and_pepper({0}, {1}, {2})")
    noisy = code(template, fractions, drawn, *given, kind=fractions.kind.of(Type.FLOAT))
    return from_fractions(noisy, pixels.kind.type)


@table.builtin("mean2", "std2", "corr2", "immse", "psnr", floats=True)
def _statistic(call: BuiltinCall) -> Code:
    count = 1 if call.name in ("mean2", "std2") else 2
    first = image(call) if call.name == "mean2" else plane(call, count)
    last = require_rank(as_number(call.args[-1]))
    if (first.kind.type, first.kind.form) != (last.kind.type, last.kind.form):
        raise call.refuse("of images that are not alike")
    require(call, "np.size({}) > 1", first, message=f"{call.name} needs several pixels")
    template = {
        "mean2": "np.mean({0})",
        "std2": "np.std({0}, ddof=1)",
        "corr2": "np.corrcoef({0}.ravel(), {1}.ravel())[0, 1]",
        "immse": "np.mean(({0} - {1}) ** 2)",
        "psnr": "10 * np.log10({2} ** 2 / np.mean(({0} - {1}) ** 2))",
    }[call.name]
    values = (as_float(without_nan(each)) for each in (first, last))
    return code(template, *values, _WHITE.get(first.kind.type, 1), kind=FLOAT)
