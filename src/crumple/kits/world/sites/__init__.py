"""The kit `world.sites`: spike strips and repair bays."""

from crumple.kits.world.sites.contract import Serviced, Site, SiteRepaired, SitesSettings, Spiked, Towed
from crumple.kits.world.sites.service import Sites

__all__ = ["Serviced", "Site", "SiteRepaired", "Sites", "SitesSettings", "Spiked", "Towed"]
