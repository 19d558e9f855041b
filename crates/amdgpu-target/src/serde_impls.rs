//! Names serialise as the text that they print.

use alloc::string::String;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    Family, Feature, FeatureState, FeatureSupport, GcVersion, Generation, GfxVersion, Limiter,
    MatrixUnit, OccupancyModel, Processor, Status, TargetId, WaveSize,
};

macro_rules! serialize_as_text {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )*};
}

macro_rules! deserialize_from_text {
    ($($type:ty),*) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    )*};
}

serialize_as_text!(Processor, TargetId, GfxVersion, GcVersion);
serialize_as_text!(Family, Feature, FeatureState, FeatureSupport, Generation, MatrixUnit, Status);
serialize_as_text!(Limiter, OccupancyModel);
deserialize_from_text!(Processor, TargetId, GfxVersion, GcVersion);

impl Serialize for WaveSize {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(self.lanes())
    }
}
