import io
import threading
from contextlib import contextmanager

from PIL import ExifTags, Image

from textfield3d.geometry.camera import Camera
from textfield3d.geometry.views import render
from textfield3d.server.serve import answering, listen
from textfield3d.server.worker import Worker


@contextmanager
def served(model, token=None):
    """The address of a real server in this process."""
    worker = Worker(model)
    thread = threading.Thread(target=worker.work)
    with listen("127.0.0.1", 0, token) as listener, answering(listener, worker, "127.0.0.1", token) as address:
        thread.start()
        try:
            yield address
        finally:
            worker.stop()
            thread.join()


def sideways_photo(model):
    """A JPEG of a green chair, which only its EXIF tag sets upright."""
    pixels = render(model.generate("a green chair", seed=0, faces=1000, texture_size=128).mesh, Camera(30, 20))
    file, exif = io.BytesIO(), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(pixels).transpose(Image.Transpose.ROTATE_90).save(file, "JPEG", exif=exif)
    return file.getvalue()
