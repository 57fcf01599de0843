"""Remote devices, through a real sshd on loopback that has its own keys and config."""
import contextlib
import os
import pwd
import shutil
import socket
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

import harness
from harness import PROGRAM, Case

FAULTS = Path(__file__).parent / "faults"
WORKER = PROGRAM.with_name("layersmith-worker")
LAYER = """<Layer name="Twice">
  <Input shape="300" rank="any"/>
  <Option name="spare" type="int" value="0" tune="0,1,2,3,4,5,6,7"/>
  <Output dim="in.shape"/>
  <Kernel source="k.cl"><Launch call="twice(in, out, in.size, @spare)" global="in.size" local="32"/></Kernel>
  <Reference source="r.py"/>
</Layer>"""
KERNEL = """kernel void twice(global const float* in, global float* out, int n, int spare) {
    if (get_global_id(0) < n) out[get_global_id(0)] = 2 * in[get_global_id(0)];
}"""


def listen() -> socket.socket:
    return socket.create_server(("127.0.0.1", 0))


def accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class RemoteTest(Case):
    home: Path
    port: int

    @classmethod
    def setUpClass(cls) -> None:
        cls.home = home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        # The checkout may be in a directory that other users can write to, where a worker is refused.
        (home / "bin").mkdir(0o700)
        Path(shutil.copy(WORKER, home / "bin")).chmod(0o700)
        cls.enterClassContext(mock.patch.object(harness, "PROGRAM", Path(shutil.copy(PROGRAM, home / "bin"))))
        for key in ("host", "user", "stranger"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", home / key], check=True)
        with listen() as free:
            cls.port = free.getsockname()[1]
        (home / "sshd_config").write_text(f"""
            ListenAddress 127.0.0.1:{cls.port}
            HostKey {home}/host
            AuthorizedKeysFile {home}/user.pub
            AuthenticationMethods publickey
            PidFile none
            StrictModes no
            SetEnv XDG_DATA_HOME={home}/data""")
        (home / "known_hosts").write_text("test " + (home / "host.pub").read_text())
        (home / "ssh_config").write_text(f"""
            Host stranger
                IdentityFile {home}/stranger
            Host * !stranger
                IdentityFile {home}/user
            Host *
                HostName 127.0.0.1
                Port {cls.port}
                HostKeyAlias test
                IdentitiesOnly yes
                UserKnownHostsFile {home}/known_hosts""")
        # The program runs whatever `ssh` is first on the path. This one is the real one with that config.
        (home / "ssh").write_text(
            f'#!/bin/sh\necho >> {home}/calls\nexec {shutil.which("ssh")} -F {home}/ssh_config "$@"\n'
        )
        (home / "ssh").chmod(0o755)
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)  # its service makes this; as root it starts only with it
        server = cls.enterClassContext(
            subprocess.Popen(["/usr/sbin/sshd", "-D", "-f", home / "sshd_config", "-E", home / "log"])
        )
        cls.addClassCleanup(server.terminate)
        while not accepts(cls.port):
            assert server.poll() is None, (home / "log").read_text()
            time.sleep(0.02)

    def setUp(self) -> None:
        super().setUp()
        self.environment |= {
            "PATH": f"{self.home}:{os.environ['PATH']}",
            "XDG_CONFIG_HOME": str(self.folder / "config"),
            "XDG_DATA_HOME": str(self.folder / "data"),
            "XDG_CACHE_HOME": str(self.folder / "cache"),
        }
        self.installed = self.home / "data/layersmith/layersmith-worker"
        self.installed.unlink(missing_ok=True)
        (self.home / "calls").write_text("")
        for name, text in (("layer.xml", LAYER), ("k.cl", KERNEL), ("r.py", "def reference(x):\n    return 2 * x\n")):
            (self.folder / name).write_text(text)

    def error(self, *arguments: Any, status: int = 1) -> str:
        [error] = self.report(*arguments, status=status)["diagnostics"]
        return f"{error['code']}: {error['message']}"

    def test_runs_verifies_and_times(self) -> None:
        ids = [device["id"] for device in self.report("devices", "--device", "ssh://gpu")["devices"]]
        self.assertIn("ssh://gpu/opencl:0", ids)
        device = f"ssh://{pwd.getpwuid(os.geteuid()).pw_name}@gpu:{self.port}/opencl:0"
        np.save(self.folder / "x.npy", x := np.arange(2e6, dtype="f4"))
        self.call("run", ".", "--device", device, "--input", "0=x.npy", "--output", "0=y.npy")
        np.testing.assert_array_equal(np.load(self.folder / "y.npy"), 2 * x)
        self.assertEqual(
            self.report("verify", ".", "--device", device, "--against", "opencl:0", "--cases", 5)["failure"], None
        )

    def test_a_kernel_s_faults_are_its_own(self) -> None:
        for fault, code in (("wild-pointer", "crash"), ("endless-loop", "timeout"), ("compile-error", "compile")):
            timeout = 1 if code == "timeout" else 60
            self.assertEqual(
                self.codes("run", FAULTS / fault, "--device", "ssh://gpu/opencl:0", "--timeout", timeout, status=1)[0],
                code,
            )

    def test_tune_spreads_over_machines(self) -> None:
        report = self.report(
            "tune", ".", "--device", "ssh://one/opencl:0", "--device", "ssh://two/opencl:0", "--jobs", 1
        )
        self.assertEqual((report["tried"], report["rejected"]), (8, 0))

    def test_tune_tries_again_what_a_dropped_link_cut_short(self) -> None:
        # The link passes on what the parent sends, and the first time that 4 kB have gone by, it drops.
        (self.folder / "link.py").write_text(textwrap.dedent("""
            import os, subprocess, sys
            worker, sent = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, bufsize=0), 0
            while chunk := os.read(0, 65536):
                sent += len(chunk)
                if sent > 4_000 and not os.path.exists("dropped"):
                    open("dropped", "w").close()
                    sys.exit()
                worker.stdin.write(chunk)"""))
        self.call("remote", "add", "frail", "--", sys.executable, "link.py")
        report = self.report("tune", ".", "--device", "via://frail", "--jobs", 1)
        self.assertTrue((self.folder / "dropped").exists())
        self.assertEqual((report["tried"], report["rejected"], report["complete"]), (8, 0, True))

    def test_a_missing_or_other_worker_is_replaced(self) -> None:
        for directory in self.installed.parents[1], self.installed.parent:
            directory.mkdir(0o700, exist_ok=True)
        for script, words in (
            ("echo 'layersmith-worker 0.0.1 (protocol 1)'", "version: gpu has layersmith-worker 0.0.1"),
            ("echo 'GLIBC_9 not found' >&2", "missing-worker: the worker on gpu cannot start: GLIBC_9"),
        ):
            self.installed.write_text(f"#!/bin/sh\n{script}\n")
            self.installed.chmod(0o755)
            self.assertIn(words, self.error("run", ".", "--device", "ssh://gpu/opencl:0"))
        self.call("remote", "install", "gpu")
        self.assertEqual(self.installed.read_bytes(), WORKER.read_bytes())
        # A program with no worker beside it stands for a laptop whose paths the server does not share.
        with mock.patch.object(harness, "PROGRAM", Path(shutil.copy(PROGRAM, self.folder))):
            self.call("run", ".", "--device", "ssh://gpu/opencl:0")
            self.installed.unlink()
            self.assertIn(
                "`layersmith remote install ssh://gpu`", self.error("run", ".", "--device", "ssh://gpu/cuda:0")
            )

    def test_ssh_host_refuses_worker_in_shared_directory(self) -> None:
        self.call("remote", "install", "gpu")
        self.addCleanup(self.installed.parent.chmod, 0o700)
        self.installed.parent.chmod(0o777)
        self.installed.write_text(f"#!/bin/sh\ntouch {self.folder}/executed\n")
        reason = f"{self.installed.parent} is writable by other users"
        self.assertIn(reason, self.error("remote", "install", "gpu"))
        self.call("run", ".", "--device", "ssh://gpu/opencl:0")  # falls back to the worker beside the program
        with mock.patch.object(harness, "PROGRAM", Path(shutil.copy(PROGRAM, self.folder))):
            self.assertRegex(self.error("run", ".", "--device", "ssh://gpu/opencl:0"), f"^missing-worker: .*{reason}")
        self.assertFalse((self.folder / "executed").exists())

    def test_the_worker_needs_only_the_c_library(self) -> None:
        linked = subprocess.run(["ldd", WORKER], capture_output=True, text=True, check=True).stdout
        self.assertLessEqual(
            {line.split()[0] for line in linked.splitlines() if "=>" in line},
            {"libc.so.6", "libm.so.6", "libgcc_s.so.1"},
        )

    def test_a_refusal_and_a_dropped_link_are_named(self) -> None:
        self.assertIn("Permission denied", self.error("run", ".", "--device", "ssh://stranger/opencl:0"))
        relay = self.enterContext(listen())

        def carry(source: socket.socket, target: socket.socket, left: int) -> None:
            with contextlib.suppress(OSError):
                while left > 0 and (chunk := source.recv(65536)):
                    target.sendall(chunk)
                    left -= len(chunk)
                for end in (source, target):
                    end.shutdown(socket.SHUT_RDWR)
            source.close()

        def serve() -> None:
            for _ in range(len(list(Path("/etc/OpenCL/vendors").glob("*.icd"))) + 1):
                client, server = relay.accept()[0], socket.create_connection(("127.0.0.1", self.port))
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=carry, args=(*ends, 1_000_000), daemon=True).start()

        threading.Thread(target=serve, daemon=True).start()
        np.save(self.folder / "x.npy", np.random.default_rng(0).random(2_000_000, "f4"))
        (self.folder / "y.npy").write_text("earlier")
        error = self.error(
            "run",
            ".",
            "--device",
            f"ssh://gpu:{relay.getsockname()[1]}/opencl:0",
            "--input",
            "0=x.npy",
            "--output",
            "0=y.npy",
        )
        self.assertRegex(error, r"device: the link to gpu:\d+ dropped")
        self.assertEqual((self.folder / "y.npy").read_text(), "earlier")

    def test_a_host_is_never_an_option_or_shell_text(self) -> None:
        for host in ("-oProxyCommand=true", "-l@gpu", "me@-gpu", "gpu;true", "$(true)", "a b", "gpu:22x", "gpu\n", ""):
            self.assertIn("is not a host", self.error("run", ".", "--device", f"ssh://{host}/cuda:0", status=2))
        self.assertEqual((self.home / "calls").read_text(), "")

    def test_a_saved_command_gets_its_words_whole(self) -> None:
        odd = "it's \"$HOME\"; `two` words"
        chatty = ["sh", "-c", f'printf "Welcome"; printf %s "$0" > {self.folder}/heard; exec "$@"', odd]
        for name, flags in (("here", []), ("there", ["--host", "login"])):
            self.call("remote", "add", name, *flags, "--", *chatty)
            self.call("run", ".", "--device", f"via://{name}/opencl:0")
            self.assertEqual((self.folder / "heard").read_text(), odd)
            (self.folder / "heard").unlink()
        self.call("remote", "remove", "here")
        self.assertEqual(
            self.report("remote", "list")["remotes"], [{"address": "via://there", "host": "login", "command": chatty}]
        )
        self.assertIn("no command is saved", self.error("run", ".", "--device", "via://here/opencl:0", status=2))
