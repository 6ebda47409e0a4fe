from pydantic import BaseModel


class DataConfig(BaseModel, extra="allow"):
    pass


class External(BaseModel, extra="allow"):
    pass
