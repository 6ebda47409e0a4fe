from pydantic import BaseModel


class EvaluationConfig(BaseModel, extra="allow"):
    pass


class JudgesConfig(BaseModel, extra="allow"):
    pass


class ReportConfig(BaseModel, extra="allow"):
    pass
