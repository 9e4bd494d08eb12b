import base64
import http.client
import io
import json
import os
import re
import select
import signal
import socket
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import ExitStack, closing
from urllib.parse import unquote

import httpx
import numpy as np
import pytest
from helpers import assert_one_line_error, run_cli
from PIL import Image
from served import served, sideways_photo

from textfield3d.export.formats import FORMATS
from textfield3d.pipeline import model as model_module
from textfield3d.pipeline.photo import read_photo
from textfield3d.pipeline.request import Options
from textfield3d.server import orders
from textfield3d.server.guard import MAX_BODY_BYTES
from textfield3d.server.worker import PLACES

SMALL = {"seed": 3, "faces": 300, "texture_size": 64}
JSON = {"Content-Type": "application/json"}
TOKEN = "open-sesame"


def connect(address):
    return httpx.Client(base_url=address, timeout=120, trust_env=False)


@pytest.fixture(scope="module")
def client(model):
    with served(model) as address, connect(address) as client:
        yield client


@pytest.fixture(scope="module")
def photo(model):
    return sideways_photo(model)


def generate(client, prompt="a barrel", **fields):
    return client.post("/api/generate", json={"prompt": prompt, **SMALL, **fields})


def begin(client, body=b"", **headers):
    """A connection on which a request has been sent, or only its start."""
    connection = http.client.HTTPConnection(client.base_url.host, client.base_url.port, timeout=120)
    connection.request("POST", "/api/generate", body, JSON | headers)
    return closing(connection)


def wait_for_queue(client, length):
    deadline = time.monotonic() + 60
    while client.get("/api/health").json()["queued"] != length:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def assert_refused(reply, status, cause=""):
    assert reply.status_code == status, reply.text
    (line,) = reply.json()["detail"].splitlines()
    assert cause in line


def test_the_bytes_are_pythons(client, model):
    reply, asset = generate(client, size=2, best_of=2), model.generate("a barrel", size=2, best_of=2, **SMALL)
    assert reply.content == asset.to_glb()
    assert reply.headers["Content-Type"] == "model/gltf-binary"
    assert int(reply.headers["X-Seed"]) == asset.request.seed
    assert int(reply.headers["X-Faces"]) == len(asset.mesh.faces)
    assert max(json.loads(reply.headers["X-Dimensions"])) == 2
    assert reply.headers["X-Nearest-Known"] == reply.headers["X-Warnings"] == "[]"


def test_a_drawn_seed_is_reported(client):
    first = generate(client, seed=None)
    assert generate(client, seed=int(first.headers["X-Seed"])).content == first.content


def test_several_files_come_as_an_archive(client):
    reply = generate(client, format="obj", name="cask", lods=2)
    assert 'filename="cask-obj.zip"' in reply.headers["Content-Disposition"]
    assert {"cask.obj", "cask.mtl"} < set(zipfile.ZipFile(io.BytesIO(reply.content)).namelist())


@pytest.mark.parametrize("format", ["ply", "stl", "usdz", "urdf", "mjcf"])
def test_the_other_formats_are_pythons_too(client, model, format):
    options = {**SMALL, "collider_parts": 1, "mass": 2}
    reply, expected = generate(client, format=format, **options), model.generate("a barrel", **options).download(format)
    assert (reply.headers["Content-Type"], reply.content) == expected[1:]


def test_a_picture_is_the_same_however_it_comes(client, model, photo, tmp_path):
    (path := tmp_path / "chair.jpg").write_bytes(photo)
    assert read_photo(photo).tobytes() == read_photo(io.BytesIO(photo)).tobytes() == read_photo(path).tobytes()
    expected = model.generate(image=path, camera=(30, 20), **SMALL).to_glb()
    assert generate(client, None, image=base64.encodebytes(photo).decode(), camera=[30, 20]).content == expected
    form = {**SMALL, "camera": "30,20", "mass": ""}
    assert client.post("/api/generate", data=form, files={"image": ("../a.png", photo)}).content == expected


def test_a_thumbnail_shows_the_asset(client):
    reply = client.post("/api/thumbnail", json={"prompt": "a blue ball", **SMALL})
    pixels = np.asarray(Image.open(io.BytesIO(reply.content)))
    assert pixels[0, 0, 3] == 0
    assert pixels[pixels[..., 3] == 255][:, :3].mean(0).argmax() == 2


def test_a_prompt_stays_out_of_headers_and_logs(client, capfd):
    reply = generate(client, '../量子 "justice"\r\nSet-Cookie: a=b; <i>' + " the idea of Tuesday" * 30)
    assert "Set-Cookie" not in reply.headers
    names = re.fullmatch(
        r"attachment; filename=\"([\w.-]+)\"; filename\*=UTF-8''(\S+)", reply.headers["Content-Disposition"]
    )
    assert re.fullmatch(r"量子-justice-[\w-]+\.glb", unquote(names[2]))
    assert json.loads(reply.headers["X-Nearest-Known"])
    assert "tokens" in json.loads(reply.headers["X-Warnings"])[0]
    assert "justice" not in f"{capfd.readouterr()} {getattr(model_module, '__warningregistry__', '')}"


BAD_FIELDS = [
    ('"seed": true', "seed"),
    ('"seed": "3"', "seed"),
    ('"seed": 1.5', "seed"),
    ('"seed": -1', "seed must be a whole number from 0"),
    (f'"seed": {"9" * 4000}', "seed"),
    (f'"seed": {"9" * 9000}', "JSON"),
    (f'"size": {"9" * 400}', "size"),
    ('"size": NaN', "size"),
    ('"mass": 1e999', "mass"),
    ('"collider": 1', "collider"),
    ('"camera": [1, 2]', "give an image"),
    ('"name": "\\ud800"', "JSON"),
    (f'"name": "{"?" * 2000}"', "name must be"),
    ('"blend": ""', "blend"),
    ('"count": 2', "unknown field 'count'"),
    ('"best_of": 17', "at most 16"),
    ('"texture_size": 8192', "at most 4096"),
    ('"format": "fbx"', "unknown extension"),
    ('"format": "stl", "lods": 2', "STL cannot hold lods"),
    ('"image": ""', "empty"),
    ('"image": "é"', "base64"),
    (f'"image": "{base64.b64encode(b"GIF89a broken").decode()}"', "corrupt"),
    (f'"name": {"[" * 5000}{"]" * 5000}', "JSON"),
    (f'"camera": [{"[]," * 10**5}[]]', "brackets"),
]


@pytest.mark.parametrize(("fields", "cause"), BAD_FIELDS, ids=[fields[:20] for fields, _ in BAD_FIELDS])
def test_bad_fields(client, fields, cause):
    assert_refused(client.post("/api/generate", content=f'{{"prompt": "a cup", {fields}}}', headers=JSON), 400, cause)


def test_bad_bodies(client, photo):
    def post(**body):
        return client.post("/api/generate", **body)

    for body in b"", b"{", b"[]", b"null", b"{}", b'{"prompt": "\xff"}', b'{"prompt": 5}', b'{"prompt": " "}':
        assert_refused(post(content=body, headers=JSON), 400)
    assert_refused(generate(client, "a" * 2001), 400, "the limit is 2,000")
    assert_refused(post(content="{}"), 415, "Content-Type")
    assert_refused(post(data={"prompt": "a cup"}), 415, "Content-Type")
    for kind in "", "; boundary=x", "; boundary=x; charset=none", "; boundary=x; charset=undefined":
        for body in b"rubbish", b'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\n\xff\r\n--x--', b"--x\r\n\r\n":
            assert_refused(post(content=body, headers={"Content-Type": f"multipart/form-data{kind}"}), 400)
    assert_refused(post(files={"image": photo[: len(photo) // 2]}), 400, "truncated")
    assert_refused(post(files={"prompt": photo}), 400, "prompt")
    assert_refused(post(files=[("image", photo)] * 2), 400, "Too many files")
    assert_refused(post(files={"image": photo}, data={"size": "nan"}), 400, "size must be")
    assert_refused(client.get("/api/generate"), 405, "POST")


def test_an_oversized_body_is_refused_unread(client):
    with begin(client, **{"Content-Length": MAX_BODY_BYTES + 1}) as connection:
        assert connection.getresponse().status == 413
    start = b'--x\r\nContent-Disposition: form-data; name="image"; filename="a"\r\n\r\n'
    for kind in "application/json", "multipart/form-data; boundary=x":
        chunks = iter([start, *[bytes(10**6)] * 31])
        assert_refused(client.post("/api/generate", content=chunks, headers={"Content-Type": kind}), 413, "30 MB")


def test_a_stalled_body_loses_its_place(client, monkeypatch):
    monkeypatch.setattr(orders, "_SECONDS_TO_ARRIVE", 0.1)
    with begin(client, b"{", **{"Content-Length": 100}) as connection:
        assert connection.getresponse().status == 408
    wait_for_queue(client, 0)


def test_the_queue_is_bounded_and_skips_those_who_left(client, model, monkeypatch):
    started, allowed, seeds, make = threading.Event(), threading.Event(), [], model.make

    def held(candidates, look):
        seeds.append(candidates[0].seed)
        started.set()
        allowed.wait(120)
        return make(candidates, look)

    def body(seed):
        return json.dumps({"prompt": "a cup", **SMALL, "seed": seed})

    monkeypatch.setattr(model, "make", held)
    with begin(client, body(0)) as first:
        assert started.wait(60)
        with ExitStack() as leaving:
            for seed in range(1, PLACES):
                leaving.enter_context(begin(client, body(seed)))
            wait_for_queue(client, PLACES)
            turned_away = generate(client)
        wait_for_queue(client, 1)
        allowed.set()
        assert first.getresponse().status == 200
    assert_refused(turned_away, 429, "queue")
    assert int(turned_away.headers["Retry-After"]) > 0
    assert generate(client, seed=99).is_success
    assert seeds == [0, 99]


@pytest.mark.parametrize("path", ["/", "/config", "/api/health", "/api/generate"])
def test_strangers_are_refused(client, path):
    port, method = client.base_url.port, "POST" if path == "/api/generate" else "GET"
    for header, value in [
        ("Host", f"example.test:{port}"),
        ("Host", "localhost.example.test"),
        ("Host", "localhost@example.test"),
        ("Host", "192.0.2.1"),
        ("Origin", "https://example.test"),
        ("Origin", f"http://127.0.0.1:{port + 1}"),
        ("Origin", "null"),
        ("Sec-Fetch-Site", "cross-site"),
        ("Sec-Fetch-Site", "same-site"),
    ]:
        assert_refused(client.request(method, path, headers={header: value}), 403)
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}", "Sec-Fetch-Site": "same-origin"}
    reply = client.request(method, path, headers=own)
    assert reply.status_code in (200, 415)
    assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]


def test_another_site_can_only_link_to_the_page(client):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert client.get("/", headers=link).is_success
    assert_refused(client.get("/", headers=link | {"Sec-Fetch-Dest": "iframe"}), 403)
    assert_refused(client.post("/api/generate", headers=link), 403)
    assert "example.test" not in client.get("/", headers={"X-Forwarded-Host": "example.test"}).text


def test_no_path_or_url_is_taken(client, photo, tmp_path):
    (path := tmp_path / "private.jpg").write_bytes(photo)
    with socket.create_server(("127.0.0.1", 0)) as mock:
        for place in str(path), path.as_uri(), f"http://127.0.0.1:{mock.getsockname()[1]}/a.jpg":
            file = {"path": place, "url": place, "meta": {"_type": "gradio.FileData"}}
            assert_refused(generate(client, image=place), 400, "never read")
            assert_refused(generate(client, image=file), 400, "image")
            assert_refused(client.post("/api/generate", files={"image": (None, place)}), 400, "never read")
            for route in "gradio_api/file=", "gradio_api/proxy=", "static/", "assets/" + "%2e%2e/" * 12, "docs/static/":
                assert_refused(client.get(f"/{route}{place}"), 404)
            for route in "upload", "queue/join", "run/predict", "component_server":
                assert_refused(client.post(f"/gradio_api/{route}", json={"data": [file], "fn_index": 0}), 404)
            assert client.get("/config", params={"deep_link": place}).json() == client.get("/config").json()
        assert not select.select([mock], [], [], 0)[0]


def test_a_token_guards_everything(model):
    with served(model, TOKEN) as address, connect(address) as client:
        for path in "/api/health", "/config", "/docs", f"/api/health?token={TOKEN}":
            assert_refused(client.get(path), 401, "token")
        assert_refused(generate(client), 401)
        for wrong in {"Authorization": f"Bearer {TOKEN}é".encode()}, {"Cookie": f"textfield3d={TOKEN}"}:
            assert_refused(client.get("/api/health", headers=wrong), 401)
        bearer = {"Authorization": f"Bearer {TOKEN}"}
        assert client.get("/api/health", headers=bearer | {"Host": "192.0.2.1"}).is_success
        assert_refused(client.get("/api/health", headers=bearer | {"Host": "example.test"}), 403)

        form = client.get("/?token=wrong")
        assert (form.status_code, "<form" in form.text) == (401, True)
        cookie = client.get(f"/?token={TOKEN}").headers["Set-Cookie"]
        assert ("HttpOnly" in cookie, "SameSite" in cookie, TOKEN in cookie) == (True, True, False)
        assert generate(client).is_success


def test_the_schema_has_every_option_and_format(client):
    operation = client.get("/openapi.json").json()["paths"]["/api/generate"]["post"]
    for body in operation["requestBody"]["content"].values():
        assert set(body["schema"]["properties"]) == {"prompt", "image", "format", *Options.__annotations__}
    assert FORMATS["stl"].media_type in operation["responses"]["200"]["content"]


def test_a_bad_address_is_refused_before_the_model_is_sought(client):
    for arguments, cause in [
        (("--host", "0.0.0.0"), "TEXTFIELD3D_TOKEN"),
        (("--host", "a..b"), "cannot listen"),
        (("--port", client.base_url.port), "in use"),
        (("--token", "two words"), "no spaces"),
    ]:
        assert_one_line_error(run_cli("serve", "--model", "./none", *arguments, TEXTFIELD3D_TOKEN=""), cause)


def test_the_command_serves_and_stops_cleanly(model, tmp_path):
    command = [sys.executable, "-m", "textfield3d", "serve", "--port", "0"]
    environment = os.environ | {"TMPDIR": str(tmp_path), "TEXTFIELD3D_TOKEN": TOKEN}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment
    ) as server:
        try:
            with connect(server.stdout.readline().split()[1]) as client:
                assert_refused(generate(client), 401)
                assert client.get(f"/?token={TOKEN}", follow_redirects=True).is_success
                assert generate(client).content == model.generate("a barrel", **SMALL).to_glb()
        finally:
            server.send_signal(signal.SIGTERM)
        assert server.communicate(timeout=60) == ("", "")
    assert server.returncode == 0
    assert not [path for path in tmp_path.rglob("*") if path.is_file() or not path.name.startswith("torch")]
