"""The API's `db`, `doctor` and `browse`."""

import pandas as pd

from fieldrank.admin.backup import backup, restore
from fieldrank.admin.browse import browse
from fieldrank.admin.doctor import doctor
from fieldrank.admin.status import connection_variables, server_status
from fieldrank.api.base import Base, File, existing, frame, full_path


class Administering(Base):
    def start(self) -> str:
        """Starts the managed server, as any call that needs it does, and gives its address."""
        return self.workspace.managed_server().start().uri

    def stop(self) -> None:
        """Stops the managed server. The next call that needs it starts it again."""
        self.close()
        self.workspace.managed_server().stop()

    def status(self) -> pd.DataFrame:
        """Whether the server is running, and where. Starts nothing."""
        return frame(server_status(self.workspace))

    def env(self) -> dict[str, str]:
        """The NEO4J_* variables for a driver of your own, password included."""
        return connection_variables(self.workspace)

    def backup(self, path: File, *, force: bool = False) -> None:
        """Writes the whole database to one file."""
        backup(self.workspace, full_path(path), force)

    def restore(self, path: File, *, force: bool = False) -> None:
        """Replaces the database with a backup. One that is not empty needs `force`."""
        restore(self.workspace, existing(path), force)

    def doctor(self) -> pd.DataFrame:
        """Checks all that a run needs. Each row's `status` is ok or failed."""
        return frame(doctor(self.workspace))

    def browse(self, *, open: bool = True) -> str:
        """Brings Neo4j Browser's guide up to date, opens Browser, and gives its address."""
        return browse(self.workspace, open)
