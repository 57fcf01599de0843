"""start-worker.sh runs a worker only if no other user could have put it there."""
import os
import pwd
import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "resources/remote/start-worker.sh"
WORKER = "#!/bin/sh\necho executed\n"
OTHER_ID = 54321

requires_root = unittest.skipUnless(os.geteuid() == 0, "only root can create another user's files")


class WorkerTrustTest(unittest.TestCase):
    def setUp(self):
        self.addCleanup(os.umask, os.umask(0o022))
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.environment = {"HOME": str(self.root / "home"), "PATH": "/usr/bin:/bin"}
        (self.root / "home").mkdir()
        self.worker = self.write_worker("parent/a *dir/bin/layersmith-worker")

    def write_worker(self, name):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(WORKER)
        path.chmod(0o755)
        return path

    def run_script(self, parent_path, upload="", umask=0o022, **credentials):
        """Returns the greeting, without its mark."""
        result = subprocess.run(["sh", "-c", SCRIPT.read_text(), "sh", str(len(upload)), parent_path], input=upload,
                                env=self.environment, cwd=self.root, umask=umask, capture_output=True, text=True,
                                check=True, **credentials)
        return result.stdout.splitlines()[1].removeprefix("@layersmith").strip()

    def assert_refused(self, path, reason):
        self.assertEqual(self.run_script(path), f"untrusted {path}: {reason}")

    def test_writable_file_or_ancestor_is_refused(self):
        self.assertEqual(self.run_script(self.worker), "executed")
        for path in self.worker, *self.worker.parents[:3]:
            path.chmod(0o757)
            self.assert_refused(self.worker, f"{path} is writable by other users")
            path.chmod(0o755)

    def test_sticky_directory_may_hold_only_a_directory(self):
        self.worker.parents[1].chmod(0o1777)
        self.assertEqual(self.run_script(self.worker), "executed")
        link = self.worker.parents[1] / "link"
        link.symlink_to("bin")
        self.assert_refused(link / self.worker.name, f"{link.parent} is writable by other users")
        self.worker.parent.chmod(0o1777)
        self.assert_refused(self.worker, f"{self.worker.parent} is writable by other users")

    def test_every_link_in_a_chain_is_checked(self):
        for name, target in ("first", "../second/link"), ("second", self.worker):
            (self.root / name).mkdir()
            (self.root / name / "link").symlink_to(target)
        self.assertEqual(self.run_script(self.root / "first/link"), "executed")
        for directory in self.worker.parent, self.root / "second", self.root / "first":
            directory.chmod(0o777)
            self.assertRegex(self.run_script(self.root / "first/link"), f"^untrusted .*/{directory.name} is writable")

    def test_path_and_data_directory_are_checked(self):
        for variable, value, name in (("PATH", "relative:/usr/bin:/bin", "relative"),
                                      ("XDG_DATA_HOME", str(self.root / "data"), "data/layersmith")):
            self.environment[variable] = value
            directory = self.write_worker(f"{name}/layersmith-worker").parent
            self.assertEqual(self.run_script("/nonexistent"), "executed")
            directory.chmod(0o777)
            self.assertRegex(self.run_script("/nonexistent"), f"^untrusted .*{directory} is writable")

    @requires_root
    def test_file_ancestor_or_link_of_another_user_is_refused(self):
        link = self.root / "link"
        link.symlink_to(self.worker)
        for path in link, self.worker, *self.worker.parents[:3]:
            os.lchown(path, OTHER_ID, -1)
            self.assert_refused(link, f"{path} is owned by another user (uid {OTHER_ID})")
            os.lchown(path, 0, -1)

    @requires_root
    def test_directory_writable_by_a_shared_group_is_refused(self):
        self.worker.parent.chmod(0o775)
        for group_id in 0, OTHER_ID:
            os.chown(self.worker.parent, -1, group_id)
            self.assert_refused(self.worker, f"{self.worker.parent} is writable by other users")

    @requires_root
    def test_directory_writable_by_the_private_group_is_accepted(self):
        account = pwd.getpwnam("daemon")
        for path in self.root, self.worker, self.worker.parent:
            os.chown(path, account.pw_uid, account.pw_gid)
            path.chmod(0o775)
        self.assertEqual(self.run_script(self.worker, user=account.pw_uid, group=account.pw_gid), "executed")

    def test_install_is_private_under_any_umask(self):
        self.assertEqual(self.run_script("/nonexistent", WORKER, umask=0), "executed")
        modes = {path.name: path.stat().st_mode & 0o777 for path in (self.root / "home").rglob("*")}
        self.assertEqual(modes, {".local": 0o700, "share": 0o700, "layersmith": 0o700, "layersmith-worker": 0o755})

    def test_install_writes_nothing_to_a_shared_directory(self):
        shared = self.root / "shared"
        shared.mkdir()
        shared.chmod(0o777)
        self.environment["XDG_DATA_HOME"] = str(shared)
        self.assertEqual(self.run_script(self.worker, WORKER), f"cannot-install {shared} is writable by other users")
        self.assertEqual(list(shared.iterdir()), [])

    def test_install_replaces_a_link_without_following_it(self):
        installed = self.root / "home/.local/share/layersmith/layersmith-worker"
        installed.parent.mkdir(parents=True)
        installed.symlink_to(self.worker.parent)
        self.assertEqual(self.run_script("/nonexistent", WORKER), "executed")
        self.assertFalse(installed.is_symlink())
