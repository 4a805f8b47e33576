import io

from PIL import Image

from deskcheck_screens.layout import find_lines
from deskcheck_screens.pictures import read_screenshot, read_window
from deskcheck_screens.proofs import draw_screenshot
from fuzzing import Target

WIDTH = 32


def pictures():
    yield draw_screenshot((40, 30), [], capture="selection")[0]
    picture = Image.linear_gradient("L").resize((12, 8))
    for format in ("JPEG", "TIFF", "BMP", "GIF", "WEBP"):
        file = io.BytesIO()
        picture.save(file, format, dpi=(144, 144))
        yield file.getvalue()


def lay_out(pixels):
    rows = len(pixels) // WIDTH + 1
    return find_lines(Image.frombytes("L", (WIDTH, rows), pixels.ljust(WIDTH * rows)))


TARGETS = {
    "screenshot": Target(lambda data: (read_screenshot(data).points, read_window(data)), pictures),
    "layout": Target(lay_out, lambda: [(b"  \xff\xff" + b" " * 12) * 20 + b" " * 320], [b"\xff"]),
}
