"""Sending the archive system what it lacks, exactly once."""

from harvester.delivery.dispatch import check_delivery, check_target_names, deliver
from harvester.delivery.policy import Policy
from harvester.delivery.report import DeliveryReport
from harvester.delivery.waiting import Wait, WaitReason

__all__ = [
    "DeliveryReport",
    "Policy",
    "Wait",
    "WaitReason",
    "check_delivery",
    "check_target_names",
    "deliver",
]
