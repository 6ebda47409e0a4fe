def report() -> None:
    """Rebuild the report from the scores that exist. Nothing trains."""
    from restyle.flows.pipeline import locked_workspace
    from restyle.tasks.report import run

    with locked_workspace() as params:
        run(params)
