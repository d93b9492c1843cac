"""The options that say where long work runs."""

import click


def _connect(context: click.Context, _: click.Parameter, address: str | None) -> None:
    if address is not None:
        from paretomenus.support.parallel import on_cluster

        context.with_resource(on_cluster(address))


jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 1024), help="Processes.  [default: all cores]"
)
scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    callback=_connect,
    expose_value=False,
    help="Run on the Dask cluster at this address.",
)
