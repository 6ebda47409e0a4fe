from pydantic import BaseModel


class Decoding(BaseModel, extra="allow"):
    pass
