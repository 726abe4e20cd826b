"""Images: filters, sizes and shapes."""

from pyported.migrate.kinds import FLOAT, INT, SIZED_INTEGERS, Form, Kind, Type, outputs
from pyported.migrate.translate.builtins.common import MATRIX, ROW, several
from pyported.migrate.translate.builtins.context import require
from pyported.migrate.translate.builtins.guards import at_least
from pyported.migrate.translate.builtins.operands import doubles, reals, whole
from pyported.migrate.translate.builtins.plotting.calls import elements
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.builtins.toolboxes.images import (
    as_fractions,
    from_fractions,
    image,
    in_type_of,
    plane,
    without_nan,
)
from pyported.migrate.translate.emit.code import Code, call_code, code, constant, plus, tuple_code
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
_IN_THREE_BY_THREE = {
    **{name: _MORPHOLOGY[f"im{name}"] for name in ("erode", "dilate", "open", "close")},
    "remove": "{0} & ~scipy.ndimage.binary_erosion({0})",
    "clean": "{0} & (scipy.ndimage.correlate(1 * {0}, {1}, mode='constant') > 1)",
    "majority": "scipy.ndimage.correlate(1 * {0}, {1}, mode='constant') > 4",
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
    if sort == "disk":
        _, radius = _with_defaults(call, 5)
        return code("_disk_kernel({})", whole(radius), kind=MATRIX)
    if sort == "motion":
        _, length, degrees = _with_defaults(call, 9, 0)
        return code("_motion_kernel({}, {})", whole(length), _number(degrees), kind=MATRIX)
    if sort == "average":
        _, size = _with_defaults(call, 3)
        return code("np.ones({0}) / np.prod({0})", _two_sizes(call, size), kind=MATRIX)
    if sort not in ("gaussian", "log"):
        raise call.refuse("of this kind")
    _, size, sigma = _with_defaults(call, 5 if sort == "log" else 3, 0.5)
    return code(f"_{sort}_kernel({{}}, {{}})", _two_sizes(call, size), _number(sigma), kind=MATRIX)


def _with_defaults(call: BuiltinCall, *defaults: float) -> list[Code]:
    """The arguments, of which all but the first have ``defaults``."""
    given = call.takes(1, 1 + len(defaults))
    return [*given, *map(constant, defaults[len(given) - 1 :])]


def _number(value: Code) -> Code:
    return as_scalar(reals(doubles(value)))


@table.builtin("edge")
def _edge(call: BuiltinCall) -> Code:
    pixels = without_nan(plane(call, 1, 4))
    if not call.nargout or (call.args[1:] and call.text(1) is None):
        raise call.refuse("without an output, or by a method that is not written out")
    method = call.word(1, "sobel", "prewitt", "roberts", "log", "canny")
    if method == "roberts" and (pixels.kind.type is not Type.FLOAT or call.args[3:]):
        raise call.refuse("by Roberts's method, of other than floats or with options")
    options: dict[str, Code | str] = {}
    if call.is_given(2):
        level = reals(doubles(call.args[2]))
        options = {"levels": level} if method == "canny" else {"level": as_scalar(level)}
    # Octave filters for the Laplacian on the image's own scale.
    given = [as_float(pixels) if method == "log" else as_fractions(pixels)]
    if method in ("log", "canny"):
        options |= {"sigma": _number(call.args[3])} if call.args[3:] else {}
    else:
        given.append(constant(method))
        if call.args[3:]:
            options["direction"] = call.word(3, "both", "horizontal", "vertical")
    helper = f"_{method}_edges" if method in ("log", "canny") else "_gradient_edges"
    kind = outputs(_MASK, ROW if method == "canny" else FLOAT)
    return call_code(helper, *given, kind=kind, **options)


@table.builtin("wiener2")
def _wiener2(call: BuiltinCall) -> Code:
    pixels, rest = without_nan(plane(call, 1, 3)), call.args[1:]
    if pixels.kind.type is Type.BOOL or (rest and not rest[0].kind.is_vector):
        raise call.refuse("of logical values, or without a number of rows and of columns")
    shape = _two_sizes(call, rest[0] if rest else constant(3))
    found = call_code("_wiener", as_fractions(pixels), shape, *map(_number, rest[1:]))
    found = call.scope.temporary(found, "smoothed") if call.nargout > 1 else found
    smoothed = from_fractions(code("{}[0]", found, kind=MATRIX, has_floats=True), pixels.kind.type)
    return several(smoothed, code("{}[1]", found, kind=FLOAT))


@table.builtin("ordfilt2")
def _ordfilt2(call: BuiltinCall) -> Code:
    pixels, rank = without_nan(plane(call, 3, 4)), whole(call.args[1])
    mask = call.scope.temporary(as_bool(as_matrix(call.args[2])), "window")
    require(call, "np.prod({}.shape) % 2", mask, message="the sides of a window must be odd")
    require(call, "0 < {} <= {}.sum()", rank, mask, message="the rank must be in the window")
    mode = "reflect" if _words(call, 3, "symmetric") else "constant"
    given, kind = (pixels, plus(rank, -1)), pixels.kind.of(pixels.kind.type)
    return call_code("scipy.ndimage.rank_filter", *given, kind=kind, footprint=mask, mode=mode)


@table.builtin("imfilter")
def _imfilter(call: BuiltinCall) -> Code:
    pixels, weights = _pixels(call, 2, 5), as_matrix(doubles(call.args[1]))
    has_zero = call.number(2) == 0  # the value beyond the edges, as it is by default
    words = _words(call, 2 + has_zero, *_EDGES, "conv", "corr", "same")
    if weights.kind.rank > 2 or pixels.kind.type is Type.BOOL:
        raise call.refuse("of other than an image and a matrix")
    edge = next((word for word in _EDGES if word in words), "")
    weights = code("np.flip({})", weights) if "conv" in words else weights
    if pixels.kind.type in SIZED_INTEGERS:  # a sum may fall halfway between two levels
        given = pixels, weights, _PADDINGS.get(edge, "constant")
        return in_type_of(pixels, call_code("_filtered", *given, kind=pixels.kind.of(Type.FLOAT)))
    mode = _EDGES.get(edge, "constant")
    weights = code("{}[:, :, None]", weights) if pixels.kind.rank == 3 else weights
    # Of an even number of weights, Octave takes the one before the middle for the centre.
    origin = code("np.remainder(np.shape({}), 2) - 1", weights)
    values, kind = code("np.asarray({}, float)", pixels), pixels.kind.of(Type.FLOAT)
    return call_code(
        "scipy.ndimage.correlate", values, weights, kind=kind, mode=mode, origin=origin
    )


@table.builtin("imsharpen")
def _imsharpen(call: BuiltinCall) -> Code:
    pixels = without_nan(plane(call))
    if pixels.kind.type is Type.BOOL:
        raise call.refuse("of logical values")
    fractions = call.scope.temporary(as_fractions(pixels), "fractions")
    template = "{0} + 0.8 * ({0} - _filtered({0}, _gaussian_kernel((5, 5), 1)))"
    return from_fractions(code(template, fractions, kind=MATRIX), pixels.kind.type)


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
    pixels, degrees = _pixels(call, 2, 4), _number(call.args[1])
    method = call.word(2, "nearest", "bilinear")
    options = {"crop": True} if call.word(3, "loose", "crop") == "crop" else {}
    if degrees.number is not None and not degrees.number % 90 and not options:
        turns = int(degrees.number // 90)
        return code("np.rot90({}, {})", pixels, turns, kind=pixels.kind, view_of=pixels)
    if pixels.kind.type is Type.BOOL and method != "nearest":
        raise call.refuse("of logical values, by interpolation")
    given = [without_nan(pixels), degrees, *([constant(method)] if method != "nearest" else [])]
    turned = call_code("_imrotate", *given, kind=pixels.kind.of(Type.FLOAT), **options)
    return as_bool(turned) if pixels.kind.type is Type.BOOL else in_type_of(pixels, turned)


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


@table.builtin("dctmtx", floats=True)
def _dctmtx(call: BuiltinCall) -> Code:
    call.takes(1)
    return code(
        "scipy.fft.dct(np.eye({}), axis=0, norm='ortho')", at_least(call, 0, 2), kind=MATRIX
    )


@table.builtin("psf2otf", floats=True)
def _psf2otf(call: BuiltinCall) -> Code:
    weights = without_nan(doubles(plane(call, 2)))
    if call.args[1].kind.is_scalar:
        raise call.refuse("with other than a number of rows and of columns")
    shape = _two_sizes(call, call.args[1])
    return code("_psf2otf({}, {})", weights, shape, kind=MATRIX.of(Type.COMPLEX))


@table.builtin("imreconstruct")
def _imreconstruct(call: BuiltinCall) -> Code:
    marker, mask = plane(call, 2), require_rank(call.args[1])
    if {marker.kind.type, mask.kind.type} != {Type.BOOL} or mask.kind.form is not Form.MATRIX:
        raise call.refuse("of other than logical images")
    template = "scipy.ndimage.binary_propagation({0} & {1}, np.ones((3, 3)), {1})"
    return code(template, marker, mask, kind=_MASK)


@table.builtin("bwhitmiss")
def _bwhitmiss(call: BuiltinCall) -> Code:
    mask = as_bool(without_nan(plane(call, 3)))
    hits, misses = (as_bool(as_matrix(arg)) for arg in call.args[1:])
    require(call, "np.prod({}.shape + {}.shape) % 2", hits, misses, message="sides must be odd")
    template = "scipy.ndimage.binary_erosion({}, {}, border_value=1)"
    ground = code("~{}", mask)
    return code("{} & {}", code(template, mask, hits), code(template, ground, misses), kind=_MASK)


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
        case "line", [length, degrees] if degrees.number in (0, 90, 180):
            count = code("2 * int({} // 2) + 1", _number(length))
            sides = tuple_code(count, 1) if degrees.number == 90 else tuple_code(1, count)
            return code("np.ones({}, bool)", sides, kind=_MASK)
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


@table.builtin("bwarea", floats=True)
def _bwarea(call: BuiltinCall) -> Code:
    mask = plane(call)
    if mask.kind.type is not Type.BOOL:
        raise call.refuse("of other than a logical image")
    return code("_bwarea({})", mask, kind=FLOAT)


@table.builtin("bwmorph")
def _bwmorph(call: BuiltinCall) -> Code:
    mask = as_bool(without_nan(plane(call, 2)))
    template = _IN_THREE_BY_THREE[call.word(1, *_IN_THREE_BY_THREE)]
    return code(template, mask, code("np.ones((3, 3), bool)"), kind=_MASK)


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
    if call.nargout > 1:
        across, down = call.scope.temporary(across, "across"), call.scope.temporary(down, "down")
    angle = code("np.degrees(np.arctan2(-{}, {}))", down, across, kind=MATRIX)
    return several(code("np.hypot({}, {})", across, down, kind=MATRIX), angle)


@table.builtin("imfill")
def _imfill(call: BuiltinCall) -> Code:
    mask = plane(call, 2)
    if mask.kind.type is not Type.BOOL or call.text(1) != "holes":
        raise call.refuse("of other than the holes in a logical image")
    return code("scipy.ndimage.binary_fill_holes({})", mask, kind=_MASK)


@table.builtin("regionprops")
def _regionprops(call: BuiltinCall) -> Code:
    regions = plane(call, 1, 6)
    known = {"area": ("Area", FLOAT), "centroid": ("Centroid", ROW)}
    known["boundingbox"] = "BoundingBox", ROW
    basic = list(known)
    known |= {"equivdiameter": ("EquivDiameter", FLOAT), "extent": ("Extent", FLOAT)}
    words = _words(call, 1, *known, "basic")
    words |= set(basic if "basic" in words or not words else ())
    fields = tuple(known[word] for word in known if word in words)
    if regions.kind.type is Type.BOOL:
        regions = code("_bwlabel({}, np.ones((3, 3)))[0]", regions)
    kind = Kind(Type.STRUCT, Form.COLUMN, fields=fields, data_dependent=True)
    return call_code("_regionprops", regions, *(name for name, _ in fields), kind=kind)
