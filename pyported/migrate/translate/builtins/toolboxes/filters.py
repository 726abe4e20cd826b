"""Images: filters, sizes and shapes."""

from pyported.migrate.kinds import INT, Form, Kind, Type, outputs
from pyported.migrate.translate.builtins.common import MATRIX, ROW, several
from pyported.migrate.translate.builtins.context import require
from pyported.migrate.translate.builtins.operands import doubles, whole
from pyported.migrate.translate.builtins.plotting.calls import elements
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.toolboxes.images import (
    image,
    in_type_of,
    plane,
    without_nan,
)
from pyported.migrate.translate.emit.code import Code, call_code, code, constant, tuple_code
from pyported.migrate.translate.emit.ops.convert import (
    as_bool,
    as_float,
    as_matrix,
    as_scalar,
    require_rank,
    with_floats,
)
from pyported.migrate.translate.emit.table import BuiltinCall

table = BuiltinTable()

_MASK = MATRIX.of(Type.BOOL)
_EDGES = {"replicate": "nearest", "symmetric": "reflect", "circular": "wrap"}
_PADDINGS = {"replicate": "edge", "symmetric": "symmetric", "circular": "wrap"}
_KERNELS = {
    "prewitt": "np.array([[1.0, 1, 1], [0, 0, 0], [-1, -1, -1]])",
    "sobel": "np.array([[1.0, 2, 1], [0, 0, 0], [-1, -2, -1]])",
}
_MORPHOLOGY = {
    "imerode": "_eroded({0}, {1})",
    "imdilate": "_dilated({0}, {1})",
    "imopen": "_dilated(_eroded({0}, {1}), {1})",
    "imclose": "_eroded(_dilated({0}, {1}), {1})",
    "imtophat": "{0} - _dilated(_eroded({0}, {1}), {1})",
    "imbothat": "_eroded(_dilated({0}, {1}), {1}) - {0}",
}


def _pixels(call: BuiltinCall, count: int, most: int) -> Code:
    """An image in one colour or in several."""
    pixels = require_rank(image(call, count, most))
    if pixels.kind.rank not in (2, 3):
        raise call.refuse("of other than an image")
    return pixels


def _words(call: BuiltinCall, first: int, *known: str) -> set[str]:
    words = {(arg.text or "").lower() for arg in call.args[first:]}
    if not words <= set(known):
        raise call.refuse("with these options")
    return words


def _two_sizes(call: BuiltinCall, size: Code) -> Code:
    """Rows and columns. One number stands for both."""
    if require_rank(size).kind.is_scalar:
        return tuple_code(*[call.scope.temporary(whole(size), "side")] * 2)
    if len(elements(size)) == 2:
        return tuple_code(*map(whole, elements(size)))
    return code("(_whole({0}[0]), _whole({0}[1]))", doubles(size))


@table.builtin("fspecial", floats=True)
def _fspecial(call: BuiltinCall) -> Code:
    sort = (call.text(0) or "").lower()
    if sort in _KERNELS:
        call.takes(1)
        return code(_KERNELS[sort], kind=MATRIX)
    if sort in ("laplacian", "unsharp"):
        alpha = as_scalar(doubles(call.args[1])) if call.takes(1, 2)[1:] else 0.2
        template = "{}" if sort == "laplacian" else "np.diag([0, 1, 0]) - {}"
        return code(template, code("_laplacian_kernel({})", alpha), kind=MATRIX)
    if sort not in ("average", "gaussian"):
        raise call.refuse("of this kind")
    _, *given = call.takes(1, 2 if sort == "average" else 3)
    shape = _two_sizes(call, given[0] if call.is_given(1) else constant(3))
    if sort == "average":
        return code("np.ones({0}) / np.prod({0})", shape, kind=MATRIX)
    sigma = as_scalar(doubles(given[1])) if given[1:] else 0.5
    return code("_gaussian_kernel({}, {})", shape, sigma, kind=MATRIX)


@table.builtin("imfilter")
def _imfilter(call: BuiltinCall) -> Code:
    pixels, weights = _pixels(call, 2, 5), as_matrix(doubles(call.args[1]))
    words = _words(call, 2, *_EDGES, "conv", "corr", "same")
    if weights.kind.rank > 2 or pixels.kind.type is Type.BOOL:
        raise call.refuse("of other than an image and a matrix")
    mode = next((_EDGES[word] for word in words if word in _EDGES), "constant")
    weights = code("np.flip({})", weights) if "conv" in words else weights
    weights = code("{}[:, :, None]", weights) if pixels.kind.rank == 3 else weights
    # Of an even number of weights, Octave takes the one before the middle for the centre.
    origin = code("np.remainder(np.shape({}), 2) - 1", weights)
    given, kind = (code("np.asarray({}, float)", pixels), weights), pixels.kind.of(Type.FLOAT)
    filtered = call_code("scipy.ndimage.correlate", *given, kind=kind, mode=mode, origin=origin)
    return in_type_of(pixels, filtered)


@table.builtin("medfilt2")
def _medfilt2(call: BuiltinCall) -> Code:
    pixels, size = without_nan(plane(call, 1, 3)), constant(3)
    has_size = bool(call.args[1:]) and call.args[1].kind.is_number
    if has_size:
        if not call.args[1].kind.is_vector:
            raise call.refuse("with other than a number of rows and of columns")
        size = _two_sizes(call, call.args[1])
        require(call, "np.prod({}) % 2", size, message="the sides of a window must be odd")
    mode = "reflect" if _words(call, 1 + has_size, "symmetric") else "constant"
    return call_code("scipy.ndimage.median_filter", pixels, size, kind=pixels.kind, mode=mode)


@table.builtin("padarray")
def _padarray(call: BuiltinCall) -> Code:
    pixels, amounts = _pixels(call, 2, 4), elements(call.args[1])
    has_value = bool(call.args[2:]) and call.args[2].kind.is_number
    words = _words(call, 2 + has_value, *_PADDINGS, "both", "post", "pre")
    if len(amounts) != 2 or (has_value and pixels.kind.type is Type.BOOL):
        raise call.refuse("with other than two amounts that are written out")
    sides = [
        tuple_code(0 if "post" in words else x, 0 if "pre" in words else x)
        for x in map(whole, amounts)
    ]
    widths = tuple_code(*sides, *[tuple_code(0, 0)] * (pixels.kind.rank - 2))
    options: dict[str, Code | str] = {}
    if named := sorted(words & _PADDINGS.keys()):
        options["mode"] = _PADDINGS[named[0]]
    if has_value:
        pixels = as_float(pixels) if pixels.kind.type is Type.INT else pixels
        options["constant_values"] = in_type_of(pixels, as_scalar(doubles(call.args[2])))
    return call_code("np.pad", pixels, widths, kind=pixels.kind.of(pixels.kind.type), **options)


@table.builtin("imresize")
def _imresize(call: BuiltinCall) -> Code:
    pixels, size = without_nan(_pixels(call, 2, 3)), require_rank(doubles(call.args[1]))
    method = call.word(2, "bicubic", "bilinear", "nearest")
    if size.kind.rank > 1 or (pixels.kind.type is Type.BOOL and method != "nearest"):
        raise call.refuse("of logical values, or to this size")
    resized = call_code("_imresize", pixels, size, method, kind=pixels.kind.of(Type.FLOAT))
    return as_bool(resized) if pixels.kind.type is Type.BOOL else in_type_of(pixels, resized)


@table.builtin("imrotate")
def _imrotate(call: BuiltinCall) -> Code:
    pixels, degrees = _pixels(call, 2, 2), as_scalar(doubles(call.args[1]))
    if (degrees.number or 0) % 90:
        raise call.refuse("by other than right angles")
    return code("np.rot90({}, _whole({} / 90))", pixels, degrees, kind=pixels.kind, view_of=pixels)


@table.builtin("imcrop")
def _imcrop(call: BuiltinCall) -> Code:
    pixels, box = _pixels(call, 2, 2), doubles(call.args[1])
    if box.kind.form is not Form.ROW:
        raise call.refuse("with other than a rectangle")
    return code("_imcrop({}, *{})", pixels, box, kind=pixels.kind.of(pixels.kind.type))


@table.builtin("dct2", "idct2", floats=True)
def _dct2(call: BuiltinCall) -> Code:
    values = without_nan(doubles(plane(call)))
    return code(f"scipy.fft.{call.name[:-1]}n({{}}, norm='ortho')", values, kind=MATRIX)


@table.builtin("strel")
def _strel(call: BuiltinCall) -> Code:
    """Python holds only the neighbourhood."""
    shape, *sizes = call.takes(1, 3)
    match (shape.text or "").lower(), sizes:
        case "", []:
            return as_bool(as_matrix(shape))
        case "arbitrary", [mask]:
            return as_bool(as_matrix(mask))
        case "square" | "rectangle", [size]:
            return code("np.ones({}, bool)", _two_sizes(call, size), kind=_MASK)
        case "diamond", [radius]:
            template = "np.abs(np.mgrid[-{0} : {0} + 1, -{0} : {0} + 1]).sum(axis=0) <= {0}"
            return code(template, whole(radius), kind=_MASK)
        case "disk", [radius, lines] if lines.number == 0:
            template = "np.hypot(*np.ogrid[-{0} : {0} + 1, -{0} : {0} + 1]) <= {0}"
            return code(template, whole(radius), kind=_MASK)
    raise call.refuse("of this shape")


@table.builtin(*_MORPHOLOGY)
def _morphology(call: BuiltinCall) -> Code:
    pixels, mask = without_nan(plane(call, 2)), as_bool(as_matrix(call.args[1]))
    template = _MORPHOLOGY[call.name]
    if pixels.kind.type is Type.BOOL:
        template = template.replace(" - ", " & ~")
    return code(template, pixels, mask, kind=pixels.kind.of(pixels.kind.type))


def _neighbours(call: BuiltinCall, default: int) -> Code:
    """The pixels that touch one in the middle, by the call's second argument."""
    has_corners = call.word(1, default, 12 - default) == 8
    return code("scipy.ndimage.generate_binary_structure(2, {})", 1 + has_corners)


@table.builtin("bwlabel", "bwlabeln")
def _bwlabel(call: BuiltinCall) -> Code:
    mask = as_bool(without_nan(plane(call, 1, 2)))
    return code("_bwlabel({}, {})", mask, _neighbours(call, 8), kind=outputs(MATRIX, INT))


@table.builtin("bwperim")
def _bwperim(call: BuiltinCall) -> Code:
    mask = as_bool(without_nan(plane(call, 1, 2)))
    template = "{0} & ~scipy.ndimage.binary_erosion({0}, {1})"
    return code(template, mask, _neighbours(call, 4), kind=_MASK)


@table.builtin("bwareaopen")
def _bwareaopen(call: BuiltinCall) -> Code:
    mask, least = as_bool(without_nan(plane(call, 2))), as_scalar(doubles(call.args[1]))
    labels = call.scope.temporary(
        code("scipy.ndimage.label({}, np.ones((3, 3)))[0]", mask), "labels"
    )
    return code("({0} > 0) & (np.bincount({0}.ravel())[{0}] >= {1})", labels, least, kind=_MASK)


@table.builtin("imclearborder")
def _imclearborder(call: BuiltinCall) -> Code:
    mask = plane(call)
    if mask.kind.type is not Type.BOOL:
        raise call.refuse("of other than a logical image")
    require(call, "min({}.shape) > 1", mask, message="an image needs several rows and columns")
    return code("_without_border_regions({})", mask, kind=_MASK)


@table.builtin("imgradientxy", "imgradient", floats=True)
def _gradient(call: BuiltinCall) -> Code:
    pixels, method = as_float(without_nan(plane(call, 1, 2))), call.word(1, "sobel", "prewitt")
    pixels = call.scope.temporary(with_floats(pixels), "pixels")
    template = f"scipy.ndimage.{method}({{}}, {{}}, mode='constant')"
    across, down = (code(template, pixels, axis, kind=MATRIX) for axis in (1, 0))
    if call.name == "imgradientxy":
        return several(across, down)
    return code("np.hypot({}, {})", across, down, kind=MATRIX)


@table.builtin("imfill")
def _imfill(call: BuiltinCall) -> Code:
    mask = plane(call, 2)
    if mask.kind.type is not Type.BOOL or call.text(1) != "holes":
        raise call.refuse("of other than the holes in a logical image")
    return code("scipy.ndimage.binary_fill_holes({})", mask, kind=_MASK)


@table.builtin("regionprops")
def _regionprops(call: BuiltinCall) -> Code:
    regions = plane(call, 2, 4)
    known = {"area": ("Area", MATRIX.shaped(Form.SCALAR)), "centroid": ("Centroid", ROW)}
    known["boundingbox"] = "BoundingBox", ROW
    words = _words(call, 1, *known, "basic")
    fields = tuple(known[word] for word in known if words & {word, "basic"})
    if regions.kind.type is Type.BOOL:
        regions = code("_bwlabel({}, np.ones((3, 3)))[0]", regions)
    kind = Kind(Type.STRUCT, Form.COLUMN, fields=fields, data_dependent=True)
    return call_code("_regionprops", regions, *(name for name, _ in fields), kind=kind)
