//! The records of binary RuntimeMD, from LLVM's `AMDGPURuntimeMetadata.h` of September 2016.

/// How a record's value is stored. Integers are little-endian.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// No bytes.
    Flag,
    /// An integer of this many bytes.
    Integer(usize),
    /// This many 32-bit integers.
    Integers(usize),
    /// A 32-bit length and that many bytes.
    String,
    /// The minor version's byte, then the major version's.
    Version,
}

/// What a record describes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// The stream's own structure, or a printf string.
    Special,
    /// The program, and each kernel that begins later.
    Program,
    Kernel,
    Argument,
}

#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub(crate) key: u8,
    /// The key in a document: the one that runtime YAML gave it.
    pub(crate) name: &'static str,
    pub(crate) scope: Scope,
    pub(crate) shape: Shape,
}

macro_rules! records {
    ($($key:literal $constant:ident $name:literal $scope:ident $shape:expr;)*) => {
        $(pub(crate) const $constant: Record = {
            use Shape::*;
            Record { key: $key, name: $name, scope: Scope::$scope, shape: $shape }
        };)*

        /// Every record, at the index of its key.
        pub(super) const RECORDS: &[Record] = &[$($constant),*];
    };
}

records! {
    0 NULL "" Special Flag;
    1 VERSION "amd.MDVersion" Program Version;
    2 LANGUAGE "amd.Language" Program Integer(1);
    3 LANGUAGE_VERSION "amd.LanguageVersion" Program Integer(2);
    4 KERNEL_BEGIN "amd.Kernels" Special Flag;
    5 KERNEL_END "" Special Flag;
    6 KERNEL_NAME "amd.KernelName" Kernel String;
    7 ARG_BEGIN "amd.Args" Special Flag;
    8 ARG_END "" Special Flag;
    9 SIZE "amd.ArgSize" Argument Integer(4);
    10 ALIGN "amd.ArgAlign" Argument Integer(4);
    11 TYPE_NAME "amd.ArgTypeName" Argument String;
    12 ARG_NAME "amd.ArgName" Argument String;
    13 KIND "amd.ArgKind" Argument Integer(1);
    14 VALUE_TYPE "amd.ArgValueType" Argument Integer(2);
    15 ADDRESS_SPACE "amd.ArgAddrQual" Argument Integer(1);
    16 ACCESS "amd.ArgAccQual" Argument Integer(1);
    17 IS_CONST "amd.ArgIsConst" Argument Flag;
    18 IS_RESTRICT "amd.ArgIsRestrict" Argument Flag;
    19 IS_VOLATILE "amd.ArgIsVolatile" Argument Flag;
    20 IS_PIPE "amd.ArgIsPipe" Argument Flag;
    21 REQUIRED_SIZE "amd.ReqdWorkGroupSize" Kernel Integers(3);
    22 SIZE_HINT "amd.WorkGroupSizeHint" Kernel Integers(3);
    23 VEC_TYPE_HINT "amd.VecTypeHint" Kernel String;
    24 KERNEL_INDEX "amd.KernelIndex" Kernel Integer(4);
    25 MIN_WAVES "amd.MinWavesPerSIMD" Kernel Integer(4);
    26 MAX_WAVES "amd.MaxWavesPerSIMD" Kernel Integer(4);
    27 FLAT_SIZE_LIMITS "amd.FlatWorkGroupSizeLimits" Kernel Integers(2);
    28 MAX_SIZE "amd.MaxWorkGroupSize" Kernel Integers(3);
    29 NO_PARTIAL_GROUPS "amd.NoPartialWorkGroups" Kernel Flag;
    30 PRINTF "amd.PrintfInfo" Special String;
    31 ACTUAL_ACCESS "amd.ArgActualAcc" Argument Integer(1);
    32 POINTEE_ALIGN "amd.ArgPointeeAlign" Argument Integer(4);
}

/// The name of [`KIND`] in revisions A and B, whose numbers mean something else.
pub(super) const EARLY_KIND: &str = "amd.ArgTypeKind";
