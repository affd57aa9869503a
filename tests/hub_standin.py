"""The Hub's HTTP API on loopback, as far as huggingface_hub's source shows it.

Large files go by Xet, through the real hf_xet, or by LFS for a client that has Xet off.
"""

import base64
import hashlib
import json
import re
import struct
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN = "hf_standin"
LFS_FROM = 500_000
# Xet in its plainest form: version 1 of each call, and no compression.
XET_SETTINGS = {
    "HF_XET_XORB_COMPRESSION_POLICY": "none",
    "HF_XET_CLIENT_LEGACY_DIRECT_XORB_UPLOAD": "true",
    "HF_XET_CLIENT_SHARD_API_VERSION": "1",
    "HF_XET_CLIENT_RECONSTRUCTION_API_VERSION": "1",
    "HF_XET_TELEMETRY_ENABLED": "false",
}
REPO = r"([\w.-]+/[\w.-]+)"


@dataclass
class Repository:
    private: bool
    commits: dict = field(default_factory=dict)
    branches: dict = field(default_factory=dict)

    def commit(self, files, branch="main"):
        sha = hashlib.sha1(f"{id(self)} {len(self.commits)}".encode()).hexdigest()
        self.commits[sha], self.branches[branch] = files, sha
        return sha

    @property
    def files(self):
        return self.commits[self.branches["main"]]


class Refusal(Exception):
    pass


def xet_hex(digest):
    return "{:016x}{:016x}{:016x}{:016x}".format(*struct.unpack("<4Q", digest))


def pack(chunks):
    """A xorb: each chunk after a version, its size, no compression, and its size again."""
    return b"".join(struct.pack("<2I", len(c) << 8, len(c) << 8) + c for c in chunks)


def unpack(xorb):
    xorb = memoryview(xorb)  # Slicing bytes would copy all the rest at each chunk.
    while xorb and xorb[:7] != b"XETBLOB":
        end = 8 + int.from_bytes(xorb[1:4], "little")
        yield bytes(xorb[8:end])
        xorb = xorb[end:]


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories, self.large, self.requests = {}, {}, []
        self.xorbs, self.xet_hashes = {}, {}
        self.damage = None  # Applied to each large file that is downloaded.
        self.before = lambda request: None  # May change a repository, or raise a Refusal.
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        path = unquote(urlsplit(self.path).path)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(request := f"{self.command} {path}")
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        routes = {
            "POST /api/repos/create": self.create,
            "POST /api/validate-yaml": lambda: {},
            f"POST /api/models/{REPO}/branch/(.+)": self.branch,
            f"POST /api/models/{REPO}/preupload/(.+)": self.preupload,
            f"POST /{REPO}.git/info/lfs/objects/batch": self.batch,
            "PUT /lfs/(.+)": self.upload,
            f"GET /api/models/{REPO}/xet-(?:read|write)-token/(.+)": self.xet_token,
            "POST /v1/xorbs/default/(.+)": self.xorb,
            "POST (?:/v1)?/shards": self.shard,
            "GET /v1/reconstructions/(.+)": self.reconstruction,
            "GET /xet/(.+)": lambda oid: pack(self.chunks(oid)),
            f"POST /api/models/{REPO}/commit/(.+)": self.commit,
            f"GET /api/models/{REPO}/tree/(.+)": self.tree,
            f"GET /api/models/{REPO}(?:/revision/(.+))?": self.info,
            f"(?:GET|HEAD) /{REPO}/resolve/([^/]+)/(.+)": self.resolve,
        }
        status, self.extra = 200, {}
        try:
            self.server.before(request)
            if self.token not in ("", TOKEN):
                raise Refusal(
                    401, {"X-Error-Message": "Invalid credentials in Authorization header"}
                )
            if self.command == "POST" and not self.token:
                raise Refusal(401, {})
            found = [(re.fullmatch(route, request), act) for route, act in routes.items()]
            match, act = next((pair for pair in found if pair[0]), (None, None))
            if not match:
                raise Refusal(404, {})
            reply = act(*match.groups())
        except Refusal as refusal:
            (status, headers), reply = refusal.args, {}
            reply |= self.extra
            self.extra = headers
        content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(content)} | self.extra).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def log_message(self, *arguments):
        pass

    def at(self, name, revision=None):
        repository = self.server.repositories.get(name)
        if repository is None or (repository.private and not self.token):
            raise Refusal(404 if self.token else 401, {"X-Error-Code": "RepoNotFound"})
        sha = repository.branches.get(revision or "main", revision)
        if sha not in repository.commits:
            raise Refusal(404, {"X-Error-Code": "RevisionNotFound"})
        return repository, sha, repository.commits[sha]

    def create(self):
        asked = json.loads(self.body)
        name = f"{asked['organization']}/{asked['name']}"
        reply = {"url": f"{self.server.url}/{name}"}
        if name in self.server.repositories:
            self.extra = reply
            raise Refusal(409, {})
        self.server.repositories[name] = Repository(asked.get("visibility") == "private")
        self.server.repositories[name].commit({".gitattributes": b""})
        return reply

    def branch(self, name, branch):
        repository, sha, _ = self.at(name, json.loads(self.body).get("startingPoint"))
        repository.branches.setdefault(branch, sha)
        return {}

    def info(self, name, revision):
        repository, sha, files = self.at(name, revision)
        siblings = [{"rfilename": path} for path in files]
        return {"id": name, "sha": sha, "private": repository.private, "siblings": siblings}

    def tree(self, name, revision):
        return [
            {
                "type": "file",
                "path": path,
                "size": len(content),
                "oid": hashlib.sha1(content).hexdigest(),
            }
            for path, content in self.at(name, revision)[2].items()
        ]

    def preupload(self, name, revision):
        self.at(name, revision)
        return {
            "files": [
                {
                    "path": file["path"],
                    "uploadMode": "lfs" if file["size"] > LFS_FROM else "regular",
                    "shouldIgnore": False,
                }
                for file in json.loads(self.body)["files"]
            ]
        }

    def batch(self, name):
        objects = json.loads(self.body)["objects"]
        for each in objects:
            if each["oid"] not in self.server.large:
                each["actions"] = {"upload": {"href": f"{self.server.url}/lfs/{each['oid']}"}}
        return {"transfer": "basic", "objects": objects}

    def upload(self, oid):
        assert hashlib.sha256(self.body).hexdigest() == oid
        self.server.large[oid] = self.body
        return {}

    def xet_token(self, name, revision):
        self.at(name, revision)
        cas, expiry = self.server.url, 2**32
        self.extra = {
            "X-Xet-Cas-Url": cas,
            "X-Xet-Access-Token": TOKEN,
            "X-Xet-Token-Expiration": expiry,
        }
        return {"casUrl": cas, "accessToken": TOKEN, "exp": expiry}

    def xorb(self, name):
        self.server.xorbs[name] = list(unpack(self.body))
        return {"was_inserted": True}

    def shard(self):
        """For each file: a header, its runs of chunks, a check of each run, and its SHA-256."""
        records = (struct.unpack_from("<32s4I", self.body, at) for at in range(48, 2**32, 48))
        for digest, flags, count, *_ in records:
            if digest == b"\xff" * 32:
                return {"result": 1}
            runs = [next(records) for _ in range(count)]
            for _ in range(count * (flags >> 31) + (flags >> 30 & 1)):
                next(records)
            content = b"".join(
                chunk
                for xorb, _, _, start, end in runs
                for chunk in self.server.xorbs[xet_hex(xorb)][start:end]
            )
            oid = hashlib.sha256(content).hexdigest()
            self.server.large[oid], self.server.xet_hashes[oid] = content, xet_hex(digest)

    def chunks(self, oid):
        content = (self.server.damage or bytes)(self.server.large[oid])
        return [content[at : at + 2**16] for at in range(0, len(content), 2**16)]

    def reconstruction(self, name):
        [oid] = [oid for oid, known in self.server.xet_hashes.items() if known == name]
        chunks = self.chunks(oid)
        if not self.headers.get("Range", "bytes=0-").startswith("bytes=0-"):
            raise Refusal(416, {})
        whole = {"start": 0, "end": len(chunks)}
        source = {"range": whole, "url": f"{self.server.url}/xet/{oid}"}
        return {
            "offset_into_first_range": 0,
            "terms": [{"hash": name, "unpacked_length": sum(map(len, chunks)), "range": whole}],
            "fetch_info": {
                name: [source | {"url_range": {"start": 0, "end": len(pack(chunks)) - 1}}]
            },
        }

    def commit(self, name, branch):
        repository, sha, files = self.at(name, branch)
        files = dict(files)
        for line in self.body.splitlines():
            kind, value = json.loads(line).values()
            if kind == "header" and value.get("parentCommit", sha) != sha:
                raise Refusal(412, {})
            if kind == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            if kind == "lfsFile":
                files[value["path"]] = self.server.large[value["oid"]]
            if kind == "deletedFile":
                del files[value["path"]]
        sha = repository.commit(files, branch)
        return {"commitUrl": f"{self.server.url}/{name}/commit/{sha}", "commitOid": sha}

    def resolve(self, name, revision, path):
        _, sha, files = self.at(name, revision)
        if path not in files:
            raise Refusal(404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": sha})
        content = files[path]
        self.extra = {"X-Repo-Commit": sha, "ETag": f'"{hashlib.sha1(content).hexdigest()}"'}
        if xet_hash := self.server.xet_hashes.get(hashlib.sha256(content).hexdigest()):
            route = f"{self.server.url}/api/models/{name}/xet-read-token/{sha}"
            self.extra |= {"X-Xet-Hash": xet_hash, "X-Xet-Refresh-Route": route}
        broken = self.server.damage and self.command == "GET" and len(content) > LFS_FROM
        return self.server.damage(content) if broken else content
