from pydantic import BaseModel


class ReleaseConfig(BaseModel, extra="allow"):
    pass
