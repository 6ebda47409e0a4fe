def report() -> None:
    """Rebuild the report from the scores that are up to date. Nothing trains."""
    from restyle.flows.pipeline import locked_workspace
    from restyle.flows.results import rebuild_report
    from restyle.tasks.report.summary import show

    with locked_workspace() as params:
        rebuild_report(params)
    show(params)
