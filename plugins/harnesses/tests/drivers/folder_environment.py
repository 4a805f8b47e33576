"""A Harbor environment without Docker: its own folders are in a temporary one."""

import asyncio
import re
import shutil
from pathlib import Path

from harbor.environments.base import BaseEnvironment, ExecResult
from harbor.environments.capabilities import EnvironmentCapabilities


class Folder(BaseEnvironment):
    @staticmethod
    def type():
        return "folder"

    @property
    def capabilities(self):
        return EnvironmentCapabilities()

    def _validate_definition(self):
        self.root = Path(self.trial_paths.trial_dir, "container").absolute()

    def _mapped(self, text):
        return re.sub(r"(?<![\w./+-])/(logs|tests|solution)\b", rf"{self.root}/\1", str(text))

    async def start(self, force_build):
        for name in ("agent", "verifier", "artifacts"):
            (self.root / "logs" / name).mkdir(parents=True)
        recipe = (self.environment_dir / "Dockerfile").read_text()
        source, self.home = re.search(r"COPY (\S+) (\S+)", recipe).groups()
        shutil.copytree(self.environment_dir / source, self.home)

    async def stop(self, delete):
        shutil.rmtree(self.home, ignore_errors=True)

    async def exec(self, command, cwd=None, env=None, timeout_sec=None, user=None):
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(
            "bash", "-c", self._mapped(command), cwd=self.root, stdout=pipe, stderr=pipe
        )
        out, err = await process.communicate()
        return ExecResult(stdout=out.decode(), stderr=err.decode(), return_code=process.returncode)

    async def upload_file(self, source_path, target_path):
        shutil.copy(source_path, self._mapped(target_path))

    async def upload_dir(self, source_dir, target_dir):
        shutil.copytree(source_dir, self._mapped(target_dir), dirs_exist_ok=True)

    async def download_file(self, source_path, target_path):
        shutil.copy(self._mapped(source_path), target_path)

    async def download_dir(self, source_dir, target_dir):
        shutil.copytree(self._mapped(source_dir), target_dir, dirs_exist_ok=True)


class Lost(Folder):
    async def start(self, force_build):
        await super().start(force_build)
        await self.stop(delete=True)


class Dead(Folder):
    async def exec(self, command, *args, **options):
        if "<deskcheck>" in command:
            raise RuntimeError("the container is not running")
        return await super().exec(command, *args, **options)


class Jammed(Folder):
    async def exec(self, command, *args, **options):
        if "<deskcheck>" in command:
            await asyncio.Event().wait()
        return await super().exec(command, *args, **options)
