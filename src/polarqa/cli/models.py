"""`polarqa models`"""

from typing import Annotated

import typer

from polarqa.cli.options import ModelOption


def models(
    download: Annotated[
        bool, typer.Option("--download", help="Fetch and prepare it now, to work offline later.")
    ] = False,
    model: ModelOption = "default",
) -> None:
    """Show what is cached, or download a model ahead of time."""
    from polarqa.runtime.model import NETWORKS, Model, cache_folder

    found = Model.find(model)
    if download:
        from polarqa.runtime.build import built

        for network in NETWORKS:
            built(found, network)
    places = {network: found.build_folder(network) for network in NETWORKS}
    is_ready = all(place.is_dir() for place in places.values())
    print(f"{model}: {'ready, and works offline' if is_ready else 'not cached; run `polarqa models --download`'}")
    for network, place in places.items():
        base = NETWORKS[network].base
        megabytes = sum(file.stat().st_size for file in place.glob("*")) / 10**6
        state = f"cached, {megabytes:.0f} MB" if place.is_dir() else f"{base.megabytes} MB to download"
        print(f"  {network:10} {base.repository} ({state})")
    print(f"cache: {cache_folder()}")
