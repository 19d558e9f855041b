// Written by tools/generate.py from AMD's headers in Linux; see README.md.

pub(super) const VEGA10: &[HeaderRow] = &[
    row(0, Some(Athub), 0, 0, &[0xC20]), // ATHUB
    row(1, Some(Clk), 0, 0, &[0x16C00]), // CLK
    row(1, Some(Clk), 1, 0, &[0x16E00]), // CLK
    row(1, Some(Clk), 2, 0, &[0x17000]), // CLK
    row(1, Some(Clk), 3, 0, &[0x17200]), // CLK
    row(1, Some(Clk), 4, 0, &[0x17E00]), // CLK
    row(2, None, 0, 0, &[0x180, 0x1A0]), // DBGU
    row(3, None, 0, 0, &[0x1E0]), // DBGU_IO
    row(4, None, 0, 0, &[0x1C0]), // DBGU_NBIO
    row(5, Some(Dce), 0, 0, &[0x12, 0xC0, 0x34C0]), // DCE
    row(6, None, 0, 0, &[0x12, 0xC0, 0x34C0]), // DCN
    row(7, Some(Df), 0, 0, &[0x7000]), // DF
    row(8, None, 0, 0, &[0x580]), // DFX
    row(9, None, 0, 0, &[0x5A0]), // DFX_DAP
    row(10, None, 0, 0, &[0x17400]), // FUSE
    row(11, Some(Gc), 0, 0, &[0x2000, 0xA000]), // GC
    row(12, Some(Hdp), 0, 0, &[0xF20]), // HDP
    row(13, None, 0, 0, &[0x10000]), // IOHC
    row(14, Some(Isp), 0, 0, &[0x18000]), // ISP
    row(15, None, 0, 0, &[0x7DC0]), // L2IMU
    row(16, Some(Mmhub), 0, 0, &[0x1A000]), // MMHUB
    row(17, Some(Mp0), 0, 0, &[0x16000]), // MP0
    row(18, Some(Mp1), 0, 0, &[0x16000]), // MP1
    row(19, None, 0, 0, &[0x16000]), // MP2
    row(20, Some(Nbif), 0, 0, &[0x0, 0x14, 0xD20, 0x10400]), // NBIF
    row(21, Some(Nbio), 0, 0, &[0x0, 0x14, 0xD20, 0x10400]), // NBIO
    row(22, Some(Osssys), 0, 0, &[0x10A0]), // OSSSYS
    row(23, Some(Pwr), 0, 0, &[0x16A00]), // PWR
    row(24, Some(Rsmu), 0, 0, &[0x12000]), // RSMU
    row(25, Some(Sdma0), 0, 0, &[0x1260]), // SDMA0
    row(26, Some(Sdma1), 0, 0, &[0x1460]), // SDMA1
    row(27, Some(Smuio), 0, 0, &[0x16800]), // SMUIO
    row(28, None, 0, 0, &[0xEA0]), // SYSTEMHUB
    row(29, Some(Thm), 0, 0, &[0x16600]), // THM
    row(30, Some(Umc), 0, 0, &[0x14000]), // UMC
    row(31, Some(Uvd), 0, 0, &[0x7800, 0x7E00]), // UVD
    row(32, Some(Vce), 0, 0, &[0x7E00, 0x48800]), // VCE
    row(33, None, 0, 0, &[0x7800, 0x7E00]), // VCN
    row(34, None, 0, 0, &[0x3400]), // XDMA
];

pub(super) const VEGA20: &[HeaderRow] = &[
    row(0, Some(Athub), 0, 0, &[0xC20]), // ATHUB
    row(1, Some(Clk), 0, 0, &[0x16C00, 0x16E00, 0x17000, 0x17200, 0x1B000, 0x1B200]), // CLK
    row(5, Some(Dce), 0, 0, &[0x12, 0xC0, 0x34C0]), // DCE
    row(7, Some(Df), 0, 0, &[0x7000]), // DF
    row(10, None, 0, 0, &[0x17400]), // FUSE
    row(11, Some(Gc), 0, 0, &[0x2000, 0xA000]), // GC
    row(12, Some(Hdp), 0, 0, &[0xF20]), // HDP
    row(16, Some(Mmhub), 0, 0, &[0x1A000]), // MMHUB
    row(17, Some(Mp0), 0, 0, &[0x16000]), // MP0
    row(18, Some(Mp1), 0, 0, &[0x16000]), // MP1
    row(21, Some(Nbio), 0, 0, &[0x0, 0x14, 0xD20, 0x10400]), // NBIO
    row(22, Some(Osssys), 0, 0, &[0x10A0]), // OSSSYS
    row(24, Some(Rsmu), 0, 0, &[0x12000]), // RSMU
    row(25, Some(Sdma0), 0, 0, &[0x1260]), // SDMA0
    row(26, Some(Sdma1), 0, 0, &[0x1860]), // SDMA1
    row(27, Some(Smuio), 0, 0, &[0x16800, 0x16A00]), // SMUIO
    row(29, Some(Thm), 0, 0, &[0x16600]), // THM
    row(30, Some(Umc), 0, 0, &[0x14000]), // UMC
    row(31, Some(Uvd), 0, 0, &[0x7800, 0x7E00]), // UVD
    row(31, Some(Uvd), 1, 1, &[0x9000]), // UVD
    row(32, Some(Vce), 0, 0, &[0x7E00]), // VCE
    row(34, None, 0, 0, &[0x3400]), // XDMA
];

pub(super) const ARCTURUS: &[HeaderRow] = &[
    row(0, Some(Athub), 0, 0, &[0xC20, 0x12460, 0x408C00]), // ATHUB
    row(1, Some(Clk), 0, 0, &[0x120C0, 0x16C00, 0x401800]), // CLK
    row(1, Some(Clk), 1, 0, &[0x120E0, 0x16E00, 0x401C00]), // CLK
    row(1, Some(Clk), 2, 0, &[0x12100, 0x17000, 0x402000]), // CLK
    row(1, Some(Clk), 3, 0, &[0x12120, 0x17200, 0x402400]), // CLK
    row(1, Some(Clk), 4, 0, &[0x136C0, 0x1B000, 0x42D800]), // CLK
    row(1, Some(Clk), 5, 0, &[0x13720, 0x1B200, 0x42E400]), // CLK
    row(1, Some(Clk), 6, 0, &[0x125E0, 0x17E00, 0x40BC00]), // CLK
    row(3, None, 0, 0, &[0x1E0, 0x125A0, 0x40B400]), // DBGU_IO
    row(7, Some(Df), 0, 0, &[0x7000, 0x125C0, 0x40B800]), // DF
    row(10, None, 0, 0, &[0x120A0, 0x17400, 0x401400]), // FUSE
    row(11, Some(Gc), 0, 0, &[0x2000, 0xA000, 0x12160, 0x402C00]), // GC
    row(12, Some(Hdp), 0, 0, &[0xF20, 0x12520, 0x40A400]), // HDP
    row(16, Some(Mmhub), 0, 0, &[0x12440, 0x1A000, 0x408800]), // MMHUB
    row(17, Some(Mp0), 0, 0, &[0x16000]), // MP0
    row(18, Some(Mp1), 0, 0, &[0x16000]), // MP1
    row(35, Some(Nbio), 0, 0, &[0x0, 0x14, 0xD20, 0x10400, 0x12D80, 0x41B000]), // NBIF0
    row(22, Some(Osssys), 0, 0, &[0x10A0, 0x12500, 0x40A000]), // OSSSYS
    row(36, Some(Pcie), 0, 0, &[0x128C0, 0x411800, 0x4440000]), // PCIE0
    row(24, Some(Rsmu), 0, 0, &[0x12000]), // RSMU
    row(25, Some(Sdma0), 0, 0, &[0x1260, 0x12540, 0x40A800]), // SDMA0
    row(26, Some(Sdma1), 0, 0, &[0x1860, 0x12560, 0x40AC00]), // SDMA1
    row(37, Some(Sdma2), 0, 0, &[0x13760, 0x1E000, 0x42EC00]), // SDMA2
    row(38, Some(Sdma3), 0, 0, &[0x13780, 0x1E400, 0x42F000]), // SDMA3
    row(39, Some(Sdma4), 0, 0, &[0x137A0, 0x1E800, 0x42F400]), // SDMA4
    row(40, Some(Sdma5), 0, 0, &[0x137C0, 0x1EC00, 0x42F800]), // SDMA5
    row(41, Some(Sdma6), 0, 0, &[0x137E0, 0x1F000, 0x42FC00]), // SDMA6
    row(42, Some(Sdma7), 0, 0, &[0x13800, 0x1F400, 0x430000]), // SDMA7
    row(27, Some(Smuio), 0, 0, &[0x16800, 0x16A00]), // SMUIO
    row(29, Some(Thm), 0, 0, &[0x16600]), // THM
    row(30, Some(Umc), 0, 0, &[0x132C0, 0x14000, 0x425800]), // UMC
    row(30, Some(Umc), 1, 0, &[0x132E0, 0x54000, 0x425C00]), // UMC
    row(30, Some(Umc), 2, 0, &[0x13300, 0x94000, 0x426000]), // UMC
    row(30, Some(Umc), 3, 0, &[0x13320, 0xD4000, 0x426400]), // UMC
    row(30, Some(Umc), 4, 0, &[0x13340, 0x114000, 0x426800]), // UMC
    row(30, Some(Umc), 5, 0, &[0x13360, 0x154000, 0x426C00]), // UMC
    row(30, Some(Umc), 6, 0, &[0x13380, 0x194000, 0x427000]), // UMC
    row(30, Some(Umc), 7, 0, &[0x133A0, 0x1D4000, 0x427400]), // UMC
    row(31, Some(Uvd), 0, 0, &[0x7800, 0x7E00, 0x12180, 0x403000]), // UVD
    row(31, Some(Uvd), 1, 0, &[0x7A00, 0x9000, 0x136E0, 0x42DC00]), // UVD
];

pub(super) const ALDEBARAN: &[HeaderRow] = &[
    row(0, Some(Athub), 0, 0, &[0xC20, 0x2408C00]), // ATHUB
    row(1, Some(Clk), 0, 0, &[0x16C00, 0x2401800]), // CLK
    row(1, Some(Clk), 1, 0, &[0x16E00, 0x2401C00]), // CLK
    row(1, Some(Clk), 2, 0, &[0x17000, 0x2402000]), // CLK
    row(1, Some(Clk), 3, 0, &[0x17200, 0x2402400]), // CLK
    row(1, Some(Clk), 4, 0, &[0x1B000, 0x242D800]), // CLK
    row(1, Some(Clk), 5, 0, &[0x1B200, 0x242DC00]), // CLK
    row(1, Some(Clk), 6, 0, &[0x17E00, 0x240BC00]), // CLK
    row(43, None, 0, 0, &[0x1E0, 0x240B400]), // DBGU_IO0
    row(43, None, 1, 0, &[0x260, 0x2413C00]), // DBGU_IO0
    row(43, None, 2, 0, &[0x280, 0x2416000]), // DBGU_IO0
    row(7, Some(Df), 0, 0, &[0x7000, 0x240B800, 0x7C00000]), // DF
    row(10, None, 0, 0, &[0x17400, 0x2401400]), // FUSE
    row(11, Some(Gc), 0, 0, &[0x2000, 0xA000, 0x2402C00]), // GC
    row(12, Some(Hdp), 0, 0, &[0xF20, 0x240A400]), // HDP
    row(44, None, 0, 0, &[0x2419000, 0x56C0000]), // IOAGR0
    row(45, None, 0, 0, &[0xA00000, 0x241F000, 0x50C0000]), // IOAPIC0
    row(46, None, 0, 0, &[0x10000, 0x2406000, 0x4EC0000]), // IOHC0
    row(47, None, 0, 0, &[0x240CC00, 0x5200000]), // L1IMUIOAGR0
    row(48, None, 0, 0, &[0x240C800, 0x51C0000]), // L1IMUPCIE0
    row(49, None, 0, 0, &[0x7DC0, 0x900000, 0x2407000, 0x4FC0000, 0x55C0000]), // L2IMU0
    row(16, Some(Mmhub), 0, 0, &[0x1A000, 0x2408800]), // MMHUB
    row(17, Some(Mp0), 0, 0, &[0x16000, 0xDC0000, 0xE00000, 0xE40000, 0x243FC00]), // MP0
    row(18, Some(Mp1), 0, 0, &[0x16000, 0xDC0000, 0xE00000, 0xE40000, 0x243FC00]), // MP1
    row(21, Some(Nbio), 0, 0, &[0x0, 0x14, 0xD20, 0x10400, 0x241B000, 0x4040000]), // NBIO
    row(22, Some(Osssys), 0, 0, &[0x10A0, 0x240A000]), // OSSSYS
    row(36, Some(Pcie), 0, 0, &[0x2411800, 0x4440000]), // PCIE0
    row(25, Some(Sdma0), 0, 0, &[0x1260, 0x12540, 0x40A800]), // SDMA0
    row(26, Some(Sdma1), 0, 0, &[0x1860, 0x12560, 0x40AC00]), // SDMA1
    row(37, Some(Sdma2), 0, 0, &[0x13760, 0x1E000, 0x42EC00]), // SDMA2
    row(38, Some(Sdma3), 0, 0, &[0x13780, 0x1E400, 0x42F000]), // SDMA3
    row(39, Some(Sdma4), 0, 0, &[0x137A0, 0x1E800, 0x42F400]), // SDMA4
    row(27, Some(Smuio), 0, 0, &[0x16800, 0x16A00, 0x2401000, 0x3440000]), // SMUIO
    row(29, Some(Thm), 0, 0, &[0x16600, 0x2400C00]), // THM
    row(30, Some(Umc), 0, 0, &[0x14000, 0x54000, 0x2425800]), // UMC
    row(30, Some(Umc), 1, 0, &[0x94000, 0xD4000, 0x2425C00]), // UMC
    row(30, Some(Umc), 2, 0, &[0x114000, 0x154000, 0x2426000]), // UMC
    row(30, Some(Umc), 3, 0, &[0x194000, 0x1D4000, 0x2426400]), // UMC
    row(33, Some(Uvd), 0, 0, &[0x7800, 0x7E00, 0x2403000]), // VCN
    row(33, Some(Uvd), 1, 0, &[0x7A00, 0x9000, 0x2445000]), // VCN
    row(50, None, 0, 0, &[0x2438000, 0x4880000]), // WAFL0
    row(51, None, 0, 1, &[0x1300000, 0x2410800]), // WAFL1
    row(52, None, 0, 0, &[0x2438C00, 0x4680000, 0x4940000]), // XGMI0
    row(53, None, 0, 0, &[0x2439000, 0x46C0000, 0x4980000]), // XGMI1
    row(54, None, 0, 0, &[0x4700000, 0x49C0000]), // XGMI2
    row(54, None, 1, 0, &[0x4740000, 0x4A00000]), // XGMI2
    row(54, None, 2, 0, &[0x4780000, 0x4A40000]), // XGMI2
    row(54, None, 3, 0, &[0x47C0000, 0x4A80000]), // XGMI2
    row(54, None, 4, 0, &[0x4800000, 0x4AC0000]), // XGMI2
    row(54, None, 5, 0, &[0x4840000, 0x4B00000]), // XGMI2
];

pub(super) const RENOIR: &[HeaderRow] = &[
    row(55, None, 0, 0, &[0x2403800, 0x480000]), // ACP
    row(0, Some(Athub), 0, 0, &[0xC20, 0x2408C00]), // ATHUB
    row(1, Some(Clk), 0, 0, &[0x16C00, 0x16E00, 0x17000, 0x17E00]), // CLK
    row(43, None, 0, 0, &[0x1E0, 0x240B400]), // DBGU_IO0
    row(6, None, 0, 0, &[0x12, 0xC0, 0x34C0]), // DCN
    row(7, Some(Df), 0, 0, &[0x7000, 0x240B800]), // DF
    row(56, None, 0, 0, &[0x2404000]), // DIO
    row(57, Some(Dce), 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DMU
    row(58, None, 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DPCS
    row(10, None, 0, 0, &[0x17400, 0x2401400]), // FUSE
    row(11, Some(Gc), 0, 0, &[0x2000, 0xA000, 0x2402C00]), // GC
    row(59, None, 0, 0, &[0x2404800, 0x4C0000]), // HDA
    row(12, Some(Hdp), 0, 0, &[0xF20, 0x240A400]), // HDP
    row(46, None, 0, 0, &[0x10000, 0x2406000, 0x4EC0000]), // IOHC0
    row(14, Some(Isp), 0, 0, &[0x18000, 0x240B000]), // ISP
    row(49, None, 0, 0, &[0x7DC0, 0x2407000, 0x900000, 0x4FC0000, 0x55C0000]), // L2IMU0
    row(16, Some(Mmhub), 0, 0, &[0x1A000, 0x2408800]), // MMHUB
    row(17, Some(Mp0), 0, 0, &[0x16000, 0x243FC00, 0xDC0000, 0xE00000, 0xE40000]), // MP0
    row(18, Some(Mp1), 0, 0, &[0x16000, 0x2400400, 0xE80000, 0xEC0000, 0xF00000]), // MP1
    row(35, Some(Nbio), 0, 0, &[0x0, 0x14, 0xD20, 0x10400, 0x241B000]), // NBIF0
    row(22, Some(Osssys), 0, 0, &[0x10A0, 0x240A000]), // OSSSYS
    row(36, Some(Pcie), 0, 0, &[0x2411800, 0x4440000]), // PCIE0
    row(25, Some(Sdma0), 0, 0, &[0x1260, 0x240A800]), // SDMA0
    row(27, Some(Smuio), 0, 0, &[0x16800, 0x16A00, 0x2401000, 0x440000]), // SMUIO
    row(29, Some(Thm), 0, 0, &[0x16600, 0x2400C00]), // THM
    row(30, Some(Umc), 0, 0, &[0x14000, 0x2425800]), // UMC
    row(30, Some(Umc), 1, 0, &[0x54000, 0x2425C00]), // UMC
    row(60, None, 0, 0, &[0x242A800, 0x5B00000]), // USB0
    row(61, Some(Uvd), 0, 0, &[0x7800, 0x7E00, 0x2403000]), // UVD0
];

pub(super) const NAVI10: &[HeaderRow] = &[
    row(0, Some(Athub), 0, 0, &[0xC00]), // ATHUB
    row(1, Some(Clk), 0, 0, &[0x16C00, 0x16E00, 0x17000, 0x17200, 0x17E00, 0x1B000]), // CLK
    row(6, Some(Dce), 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000]), // DCN
    row(7, Some(Df), 0, 0, &[0x7000]), // DF
    row(10, None, 0, 0, &[0x17400]), // FUSE
    row(11, Some(Gc), 0, 0, &[0x1260, 0xA000]), // GC
    row(12, Some(Hdp), 0, 0, &[0xF20]), // HDP
    row(16, Some(Mmhub), 0, 0, &[0x1A000]), // MMHUB
    row(17, Some(Mp0), 0, 0, &[0x16000]), // MP0
    row(18, Some(Mp1), 0, 0, &[0x16000]), // MP1
    row(21, Some(Nbio), 0, 0, &[0x0, 0x14, 0xD20, 0x10400]), // NBIO
    row(22, Some(Osssys), 0, 0, &[0x10A0]), // OSSSYS
    row(24, Some(Rsmu), 0, 0, &[0x12000]), // RSMU
    row(27, Some(Smuio), 0, 0, &[0x16800, 0x16A00]), // SMUIO
    row(29, Some(Thm), 0, 0, &[0x16600]), // THM
    row(30, Some(Umc), 0, 0, &[0x14000]), // UMC
    row(33, Some(Uvd), 0, 0, &[0x7800, 0x7E00]), // VCN
];

pub(super) const NAVI12: &[HeaderRow] = &[
    row(0, Some(Athub), 0, 0, &[0xC00, 0x2408C00]), // ATHUB
    row(1, Some(Clk), 0, 0, &[0x16C00, 0x2401800]), // CLK
    row(1, Some(Clk), 1, 0, &[0x16E00, 0x2401C00]), // CLK
    row(1, Some(Clk), 2, 0, &[0x17000, 0x2402000]), // CLK
    row(1, Some(Clk), 3, 0, &[0x17200, 0x2402400]), // CLK
    row(1, Some(Clk), 4, 0, &[0x1B000, 0x242D800]), // CLK
    row(1, Some(Clk), 5, 0, &[0x17E00, 0x240BC00]), // CLK
    row(7, Some(Df), 0, 0, &[0x7000, 0x240B800]), // DF
    row(56, None, 0, 0, &[0x2404000]), // DIO
    row(57, Some(Dce), 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DMU
    row(58, None, 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DPCS
    row(10, None, 0, 0, &[0x17400, 0x2401400]), // FUSE
    row(11, Some(Gc), 0, 0, &[0x1260, 0xA000, 0x2402C00]), // GC
    row(59, None, 0, 0, &[0x4C0000, 0x2404800]), // HDA
    row(12, Some(Hdp), 0, 0, &[0xF20, 0x240A400]), // HDP
    row(16, Some(Mmhub), 0, 0, &[0x1A000, 0x2408800]), // MMHUB
    row(17, Some(Mp0), 0, 0, &[0x16000, 0xDC0000, 0xE00000, 0xE40000, 0x243FC00]), // MP0
    row(18, Some(Mp1), 0, 0, &[0x16000, 0xE80000, 0xEC0000, 0xF00000, 0x2400400]), // MP1
    row(35, Some(Nbio), 0, 0, &[0x0, 0x14, 0xD20, 0x10400, 0x241B000]), // NBIF0
    row(22, Some(Osssys), 0, 0, &[0x10A0, 0x240A000]), // OSSSYS
    row(36, Some(Pcie), 0, 0, &[0x2411800, 0x4440000]), // PCIE0
    row(62, None, 0, 0, &[0x1260, 0xA000, 0x2402C00]), // SDMA
    row(62, None, 1, 0, &[0x1260, 0xA000, 0x2402C00]), // SDMA
    row(27, Some(Smuio), 0, 0, &[0x16800, 0x16A00, 0x440000, 0x2401000]), // SMUIO
    row(29, Some(Thm), 0, 0, &[0x16600, 0x2400C00]), // THM
    row(30, Some(Umc), 0, 0, &[0x14000, 0x2425800]), // UMC
    row(30, Some(Umc), 1, 0, &[0x54000, 0x2425C00]), // UMC
    row(30, Some(Umc), 2, 0, &[0x94000, 0x2426000]), // UMC
    row(30, Some(Umc), 3, 0, &[0xD4000, 0x2426400]), // UMC
    row(60, None, 0, 0, &[0x242A800, 0x5B00000]), // USB0
    row(61, Some(Uvd), 0, 0, &[0x7800, 0x7E00, 0x2403000]), // UVD0
];

pub(super) const NAVI14: &[HeaderRow] = &[
    row(0, Some(Athub), 0, 0, &[0xC00, 0x2408C00]), // ATHUB
    row(1, Some(Clk), 0, 0, &[0x16C00, 0x2401800]), // CLK
    row(1, Some(Clk), 1, 0, &[0x16E00, 0x2401C00]), // CLK
    row(1, Some(Clk), 2, 0, &[0x17000, 0x2402000]), // CLK
    row(1, Some(Clk), 3, 0, &[0x17200, 0x2402400]), // CLK
    row(1, Some(Clk), 4, 0, &[0x1B000, 0x242D800]), // CLK
    row(1, Some(Clk), 5, 0, &[0x17E00, 0x240BC00]), // CLK
    row(7, Some(Df), 0, 0, &[0x7000, 0x240B800]), // DF
    row(56, None, 0, 0, &[0x2404000]), // DIO
    row(57, Some(Dce), 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DMU
    row(58, None, 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DPCS
    row(10, None, 0, 0, &[0x17400, 0x2401400]), // FUSE
    row(11, Some(Gc), 0, 0, &[0x1260, 0xA000, 0x2402C00]), // GC
    row(59, None, 0, 0, &[0x4C0000, 0x2404800]), // HDA
    row(12, Some(Hdp), 0, 0, &[0xF20, 0x240A400]), // HDP
    row(16, Some(Mmhub), 0, 0, &[0x1A000, 0x2408800]), // MMHUB
    row(17, Some(Mp0), 0, 0, &[0x16000, 0xDC0000, 0xE00000, 0xE40000, 0x243FC00]), // MP0
    row(18, Some(Mp1), 0, 0, &[0x16000, 0xDC0000, 0xE00000, 0xE40000, 0x243FC00]), // MP1
    row(35, Some(Nbio), 0, 0, &[0x0, 0x14, 0xD20, 0x10400, 0x241B000]), // NBIF0
    row(22, Some(Osssys), 0, 0, &[0x10A0, 0x240A000]), // OSSSYS
    row(36, Some(Pcie), 0, 0, &[0x0, 0x14, 0xD20, 0x10400, 0x241B000]), // PCIE0
    row(62, None, 0, 0, &[0x1260, 0xA000, 0x2402C00]), // SDMA
    row(62, None, 1, 0, &[0x1260, 0xA000, 0x2402C00]), // SDMA
    row(27, Some(Smuio), 0, 0, &[0x16800, 0x16A00, 0x440000, 0x2401000]), // SMUIO
    row(29, Some(Thm), 0, 0, &[0x16600, 0x2400C00]), // THM
    row(30, Some(Umc), 0, 0, &[0x14000, 0x2425800]), // UMC
    row(30, Some(Umc), 1, 0, &[0x54000, 0x2425C00]), // UMC
    row(30, Some(Umc), 2, 0, &[0x94000, 0x2426000]), // UMC
    row(30, Some(Umc), 3, 0, &[0xD4000, 0x2426400]), // UMC
    row(60, None, 0, 0, &[0x242A800, 0x5B00000]), // USB0
    row(61, Some(Uvd), 0, 0, &[0x7800, 0x7E00, 0x2403000]), // UVD0
];

pub(super) const CYAN_SKILLFISH: &[HeaderRow] = &[
    row(0, Some(Athub), 0, 0, &[0xC00]), // ATHUB
    row(1, Some(Clk), 0, 0, &[0x16C00]), // CLK
    row(1, Some(Clk), 1, 0, &[0x16E00]), // CLK
    row(1, Some(Clk), 2, 0, &[0x17000]), // CLK
    row(1, Some(Clk), 3, 0, &[0x17200]), // CLK
    row(1, Some(Clk), 4, 0, &[0x17E00]), // CLK
    row(1, Some(Clk), 5, 0, &[0x1B000]), // CLK
    row(7, Some(Df), 0, 0, &[0x7000]), // DF
    row(57, Some(Dce), 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000]), // DMU
    row(10, None, 0, 0, &[0x17400]), // FUSE
    row(11, Some(Gc), 0, 0, &[0x1260, 0xA000]), // GC
    row(12, Some(Hdp), 0, 0, &[0xF20]), // HDP
    row(16, Some(Mmhub), 0, 0, &[0x1A000]), // MMHUB
    row(17, Some(Mp0), 0, 0, &[0x16000]), // MP0
    row(18, Some(Mp1), 0, 0, &[0x16000]), // MP1
    row(21, Some(Nbio), 0, 0, &[0x0, 0x14, 0xD20, 0x10400]), // NBIO
    row(22, Some(Osssys), 0, 0, &[0x10A0]), // OSSSYS
    row(27, Some(Smuio), 0, 0, &[0x16800, 0x16A00]), // SMUIO
    row(29, Some(Thm), 0, 0, &[0x16600]), // THM
    row(63, Some(Umc), 0, 0, &[0x14000]), // UMC0
    row(61, Some(Uvd), 0, 0, &[0x7800, 0x7E00]), // UVD0
];

pub(super) const SIENNA_CICHLID: &[HeaderRow] = &[
    row(0, Some(Athub), 0, 0, &[0xC00, 0x2408C00]), // ATHUB
    row(1, Some(Clk), 0, 0, &[0x16C00, 0x2401800]), // CLK
    row(1, Some(Clk), 1, 0, &[0x16E00, 0x2401C00]), // CLK
    row(1, Some(Clk), 2, 0, &[0x17000, 0x2402000]), // CLK
    row(1, Some(Clk), 3, 0, &[0x17200, 0x2402400]), // CLK
    row(1, Some(Clk), 4, 0, &[0x1B000, 0x242D800]), // CLK
    row(1, Some(Clk), 5, 0, &[0x1B200, 0x242DC00]), // CLK
    row(1, Some(Clk), 6, 0, &[0x1B400, 0x242E000]), // CLK
    row(6, Some(Dce), 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DCN
    row(7, Some(Df), 0, 0, &[0x7000, 0x240B800]), // DF
    row(56, None, 0, 0, &[0x2404000]), // DIO
    row(58, None, 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DPCS
    row(10, None, 0, 0, &[0x17400, 0x2401400]), // FUSE
    row(11, Some(Gc), 0, 0, &[0x1260, 0xA000, 0x1C000, 0x2402C00]), // GC
    row(59, None, 0, 0, &[0x4C0000, 0x2404800]), // HDA
    row(12, Some(Hdp), 0, 0, &[0xF20, 0x240A400]), // HDP
    row(16, Some(Mmhub), 0, 0, &[0x1A000, 0x2408800]), // MMHUB
    row(17, Some(Mp0), 0, 0, &[0x16000, 0xDC0000, 0xE00000, 0xE40000, 0x243FC00]), // MP0
    row(18, Some(Mp1), 0, 0, &[0x16000, 0xDC0000, 0xE00000, 0xE40000, 0x243FC00]), // MP1
    row(21, Some(Nbio), 0, 0, &[0x0, 0x14, 0xD20, 0x10400, 0x241B000]), // NBIO
    row(22, Some(Osssys), 0, 0, &[0x10A0, 0x240A000]), // OSSSYS
    row(36, Some(Pcie), 0, 0, &[0x0, 0x14, 0xD20, 0x10400, 0x241B000]), // PCIE0
    row(25, Some(Sdma0), 0, 0, &[0x1260, 0xA000, 0x1C000, 0x2402C00]), // SDMA0
    row(26, Some(Sdma1), 0, 0, &[0x1260, 0xA000, 0x1C000, 0x2402C00]), // SDMA1
    row(27, Some(Smuio), 0, 0, &[0x16800, 0x16A00, 0x440000, 0x2401000]), // SMUIO
    row(29, Some(Thm), 0, 0, &[0x16600, 0x2400C00]), // THM
    row(30, Some(Umc), 0, 0, &[0x14000, 0x2425800]), // UMC
    row(30, Some(Umc), 1, 0, &[0x54000, 0x2425C00]), // UMC
    row(30, Some(Umc), 2, 0, &[0x94000, 0x2426000]), // UMC
    row(30, Some(Umc), 3, 0, &[0xD4000, 0x2426400]), // UMC
    row(30, Some(Umc), 4, 0, &[0x114000, 0x2426800]), // UMC
    row(30, Some(Umc), 5, 0, &[0x154000, 0x2426C00]), // UMC
    row(30, Some(Umc), 6, 0, &[0x194000, 0x2427000]), // UMC
    row(60, None, 0, 0, &[0x242A800, 0x5B00000]), // USB0
    row(33, Some(Uvd), 0, 0, &[0x7800, 0x7E00, 0x2403000]), // VCN
    row(33, Some(Uvd), 1, 0, &[0x7B00, 0x12000, 0x2445000]), // VCN
];

pub(super) const DIMGREY_CAVEFISH: &[HeaderRow] = &[
    row(0, Some(Athub), 0, 0, &[0xC00, 0x2408C00]), // ATHUB
    row(1, Some(Clk), 0, 0, &[0x16C00, 0x2401800]), // CLK
    row(1, Some(Clk), 1, 0, &[0x16E00, 0x2401C00]), // CLK
    row(1, Some(Clk), 2, 0, &[0x17000, 0x2402000]), // CLK
    row(1, Some(Clk), 3, 0, &[0x17200, 0x2402400]), // CLK
    row(1, Some(Clk), 4, 0, &[0x1B000, 0x242D800]), // CLK
    row(1, Some(Clk), 5, 0, &[0x1B200, 0x242DC00]), // CLK
    row(1, Some(Clk), 6, 0, &[0x1B400, 0x242E000]), // CLK
    row(43, None, 0, 0, &[0x1E0, 0x240B400]), // DBGU_IO0
    row(43, None, 1, 0, &[0x260, 0x2413C00]), // DBGU_IO0
    row(6, Some(Dce), 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DCN
    row(7, Some(Df), 0, 0, &[0x7000, 0x240B800]), // DF
    row(58, None, 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DPCS
    row(10, None, 0, 0, &[0x17400, 0x2401400]), // FUSE
    row(11, Some(Gc), 0, 0, &[0x1260, 0xA000, 0x1C000, 0x2402C00]), // GC
    row(12, Some(Hdp), 0, 0, &[0xF20, 0x240A400]), // HDP
    row(16, Some(Mmhub), 0, 0, &[0x1A000, 0x2408800]), // MMHUB
    row(17, Some(Mp0), 0, 0, &[0x16000, 0xDC0000, 0xE00000, 0xE40000, 0x243FC00]), // MP0
    row(18, Some(Mp1), 0, 0, &[0x16200, 0xE80000, 0xEC0000, 0xF00000, 0x2400400]), // MP1
    row(21, Some(Nbio), 0, 0, &[0x0, 0x14, 0xD20, 0x10400, 0x241B000, 0x4040000]), // NBIO
    row(22, Some(Osssys), 0, 0, &[0x10A0, 0x240A000]), // OSSSYS
    row(27, Some(Smuio), 0, 0, &[0x16800, 0x16A00, 0x440000, 0x2401000]), // SMUIO
    row(29, Some(Thm), 0, 0, &[0x16600, 0x2400C00]), // THM
    row(30, Some(Umc), 0, 0, &[0x14000, 0x2425800]), // UMC
    row(30, Some(Umc), 1, 0, &[0x54000, 0x2425C00]), // UMC
    row(30, Some(Umc), 2, 0, &[0x94000, 0x2426000]), // UMC
    row(30, Some(Umc), 3, 0, &[0xD4000, 0x2426400]), // UMC
    row(64, Some(Uvd), 0, 0, &[0x7800, 0x7E00, 0x2403000]), // VCN0
];

pub(super) const BEIGE_GOBY: &[HeaderRow] = &[
    row(0, Some(Athub), 0, 0, &[0xC00, 0x2408C00]), // ATHUB
    row(1, Some(Clk), 0, 0, &[0x16C00, 0x2401800]), // CLK
    row(1, Some(Clk), 1, 0, &[0x16E00, 0x2401C00]), // CLK
    row(1, Some(Clk), 2, 0, &[0x17000, 0x2402000]), // CLK
    row(1, Some(Clk), 3, 0, &[0x17200, 0x2402400]), // CLK
    row(1, Some(Clk), 4, 0, &[0x1B000, 0x242D800]), // CLK
    row(1, Some(Clk), 5, 0, &[0x1B200, 0x242DC00]), // CLK
    row(1, Some(Clk), 6, 0, &[0x17E00, 0x240BC00]), // CLK
    row(43, None, 0, 0, &[0x1E0, 0x240B400]), // DBGU_IO0
    row(43, None, 1, 0, &[0x260, 0x2413C00]), // DBGU_IO0
    row(6, Some(Dce), 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DCN
    row(7, Some(Df), 0, 0, &[0x7000, 0x240B800]), // DF
    row(56, None, 0, 0, &[0x2404000]), // DIO
    row(58, None, 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DPCS
    row(10, None, 0, 0, &[0x17400, 0x2401400]), // FUSE
    row(11, Some(Gc), 0, 0, &[0x1260, 0xA000, 0x1C000, 0x2402C00]), // GC
    row(59, None, 0, 0, &[0x4C0000, 0x2404800]), // HDA
    row(12, Some(Hdp), 0, 0, &[0xF20, 0x240A400]), // HDP
    row(16, Some(Mmhub), 0, 0, &[0x1A000, 0x2408800]), // MMHUB
    row(17, Some(Mp0), 0, 0, &[0x16000, 0xDC0000, 0xE00000, 0xE40000, 0x243FC00]), // MP0
    row(18, Some(Mp1), 0, 0, &[0x16000, 0xDC0000, 0xE00000, 0xE40000, 0x243FC00]), // MP1
    row(21, Some(Nbio), 0, 0, &[0x0, 0x14, 0xD20, 0x10400, 0x241B000, 0x4040000]), // NBIO
    row(22, Some(Osssys), 0, 0, &[0x10A0, 0x240A000]), // OSSSYS
    row(36, Some(Pcie), 0, 0, &[0x0, 0x14, 0xD20, 0x10400, 0x241B000, 0x4040000]), // PCIE0
    row(25, Some(Sdma0), 0, 0, &[0x1260, 0xA000, 0x1C000, 0x2402C00]), // SDMA0
    row(27, Some(Smuio), 0, 0, &[0x16800, 0x16A00, 0x440000, 0x2401000]), // SMUIO
    row(29, Some(Thm), 0, 0, &[0x16600, 0x2400C00]), // THM
    row(30, Some(Umc), 0, 0, &[0x14000, 0x2425800]), // UMC
    row(30, Some(Umc), 1, 0, &[0x54000, 0x2425C00]), // UMC
    row(64, Some(Uvd), 0, 0, &[0x7800, 0x7E00, 0x2403000]), // VCN0
];

pub(super) const VANGOGH: &[HeaderRow] = &[
    row(55, None, 0, 0, &[0x2403800, 0x480000]), // ACP
    row(0, Some(Athub), 0, 0, &[0xC00, 0x13300, 0x2408C00]), // ATHUB
    row(1, Some(Clk), 0, 0, &[0x16C00, 0x2401800]), // CLK
    row(1, Some(Clk), 1, 0, &[0x16E00, 0x2401C00]), // CLK
    row(1, Some(Clk), 2, 0, &[0x17000, 0x2402000]), // CLK
    row(1, Some(Clk), 3, 0, &[0x17200, 0x2402400]), // CLK
    row(1, Some(Clk), 4, 0, &[0x1B000, 0x242D800]), // CLK
    row(1, Some(Clk), 5, 0, &[0x1B200, 0x242DC00]), // CLK
    row(1, Some(Clk), 6, 0, &[0x1B400, 0x242E000]), // CLK
    row(1, Some(Clk), 7, 0, &[0x17E00, 0x240BC00]), // CLK
    row(6, Some(Dce), 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DCN
    row(7, Some(Df), 0, 0, &[0x7000, 0x240B800]), // DF
    row(58, None, 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DPCS
    row(65, None, 0, 0, &[0x240C000, 0xB40000, 0x11000000]), // FCH
    row(10, None, 0, 0, &[0x17400, 0x2401400]), // FUSE
    row(11, Some(Gc), 0, 0, &[0x1260, 0xA000, 0x2402C00]), // GC
    row(12, Some(Hdp), 0, 0, &[0xF20, 0x240A400]), // HDP
    row(14, Some(Isp), 0, 0, &[0x18000, 0x240B000]), // ISP
    row(16, Some(Mmhub), 0, 0, &[0x13200, 0x1A000, 0x2408800]), // MMHUB
    row(17, Some(Mp0), 0, 0, &[0x16000, 0x243FC00, 0xDC0000, 0xE00000, 0xE40000]), // MP0
    row(18, Some(Mp1), 0, 0, &[0x16000, 0x243FC00, 0xDC0000, 0xE00000, 0xE40000]), // MP1
    row(19, None, 0, 0, &[0x16400, 0x2400800, 0xF40000, 0xF80000, 0xFC0000]), // MP2
    row(21, Some(Nbio), 0, 0, &[0x0, 0x14, 0xD20, 0x10400, 0x241B000, 0x4040000]), // NBIO
    row(22, Some(Osssys), 0, 0, &[0x10A0, 0x240A000]), // OSSSYS
    row(36, Some(Pcie), 0, 0, &[0x0, 0x14, 0xD20, 0x10400, 0x241B000, 0x4040000]), // PCIE0
    row(27, Some(Smuio), 0, 0, &[0x16800, 0x16A00, 0x2401000, 0x440000]), // SMUIO
    row(27, Some(Smuio), 1, 0, &[0x1BC00, 0x242D400]), // SMUIO
    row(29, Some(Thm), 0, 0, &[0x16600, 0x2400C00]), // THM
    row(30, Some(Umc), 0, 0, &[0x14000, 0x2425800]), // UMC
    row(30, Some(Umc), 1, 0, &[0x54000, 0x2425C00]), // UMC
    row(30, Some(Umc), 2, 0, &[0x94000, 0x2426000]), // UMC
    row(30, Some(Umc), 3, 0, &[0xD4000, 0x2426400]), // UMC
    row(66, None, 0, 0, &[0x242A800, 0x5B00000]), // USB
    row(66, None, 1, 0, &[0x242AC00, 0x5B80000]), // USB
    row(66, None, 2, 0, &[0x242B000, 0x5C00000]), // USB
    row(33, Some(Uvd), 0, 0, &[0x7800, 0x7E00, 0x2403000]), // VCN
];

pub(super) const YELLOW_CARP: &[HeaderRow] = &[
    row(55, None, 0, 0, &[0x2403800, 0x480000]), // ACP
    row(0, Some(Athub), 0, 0, &[0xC00, 0x13300, 0x2408C00]), // ATHUB
    row(1, Some(Clk), 0, 0, &[0x16C00, 0x2401800]), // CLK
    row(1, Some(Clk), 1, 0, &[0x16E00, 0x2401C00]), // CLK
    row(1, Some(Clk), 2, 0, &[0x17000, 0x2402000]), // CLK
    row(1, Some(Clk), 3, 0, &[0x17200, 0x2402400]), // CLK
    row(1, Some(Clk), 4, 0, &[0x1B000, 0x242D800]), // CLK
    row(1, Some(Clk), 5, 0, &[0x1B200, 0x242DC00]), // CLK
    row(1, Some(Clk), 6, 0, &[0x1B400, 0x242E000]), // CLK
    row(3, None, 0, 0, &[0x1E0, 0x260, 0x280, 0x240B400, 0x2413C00, 0x2416000]), // DBGU_IO
    row(6, Some(Dce), 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DCN
    row(7, Some(Df), 0, 0, &[0x7000, 0x240B800, 0x2447800, 0xC00000, 0x3640000]), // DF
    row(58, None, 0, 0, &[0x12, 0xC0, 0x34C0, 0x9000, 0x2403C00]), // DPCS
    row(65, None, 0, 0, &[0x240C000, 0xB40000, 0x11000000]), // FCH
    row(10, None, 0, 0, &[0x17400, 0x2401400]), // FUSE
    row(11, Some(Gc), 0, 0, &[0x1260, 0xA000, 0x2402C00]), // GC
    row(12, Some(Hdp), 0, 0, &[0xF20, 0x240A400]), // HDP
    row(46, None, 0, 0, &[0x10000, 0x2406000, 0x4EC0000]), // IOHC0
    row(16, Some(Mmhub), 0, 0, &[0x13200, 0x1A000, 0x2408800]), // MMHUB
    row(17, Some(Mp0), 0, 0, &[0x16000, 0x243FC00, 0xDC0000, 0xE00000, 0xE40000]), // MP0
    row(18, Some(Mp1), 0, 0, &[0x16000, 0x243FC00, 0xDC0000, 0xE00000, 0xE40000]), // MP1
    row(19, None, 0, 0, &[0x16000, 0x243FC00, 0xDC0000, 0xE00000, 0xE40000]), // MP2
    row(21, Some(Nbio), 0, 0, &[0x0, 0x14, 0xD20, 0x10400, 0x241B000, 0x4040000]), // NBIO
    row(22, Some(Osssys), 0, 0, &[0x10A0, 0x240A000]), // OSSSYS
    row(67, Some(Pcie), 0, 0, &[0x2411800, 0x4440000]), // PCIE
    row(67, Some(Pcie), 1, 0, &[0x2411C00, 0x4480000]), // PCIE
    row(67, Some(Pcie), 2, 0, &[0x2412000, 0x44C0000]), // PCIE
    row(67, Some(Pcie), 3, 0, &[0x2412400, 0x4500000]), // PCIE
    row(25, Some(Sdma0), 0, 0, &[0x1260, 0xA000, 0x2402C00]), // SDMA0
    row(27, Some(Smuio), 0, 0, &[0x16800, 0x16A00, 0x2401000, 0x440000]), // SMUIO
    row(27, Some(Smuio), 1, 0, &[0x1BC00, 0x242D400]), // SMUIO
    row(29, Some(Thm), 0, 0, &[0x16600, 0x2400C00]), // THM
    row(30, Some(Umc), 0, 0, &[0x14000, 0x54000, 0x2425800, 0x2425C00]), // UMC
    row(30, Some(Umc), 1, 0, &[0x94000, 0xD4000, 0x2426000, 0x2426400]), // UMC
    row(33, Some(Uvd), 0, 0, &[0x7800, 0x7E00, 0x2403000]), // VCN
];

pub(crate) const ARRAY_NAMES: &[&str] = &[
    "ATHUB",
    "CLK",
    "DBGU",
    "DBGU_IO",
    "DBGU_NBIO",
    "DCE",
    "DCN",
    "DF",
    "DFX",
    "DFX_DAP",
    "FUSE",
    "GC",
    "HDP",
    "IOHC",
    "ISP",
    "L2IMU",
    "MMHUB",
    "MP0",
    "MP1",
    "MP2",
    "NBIF",
    "NBIO",
    "OSSSYS",
    "PWR",
    "RSMU",
    "SDMA0",
    "SDMA1",
    "SMUIO",
    "SYSTEMHUB",
    "THM",
    "UMC",
    "UVD",
    "VCE",
    "VCN",
    "XDMA",
    "NBIF0",
    "PCIE0",
    "SDMA2",
    "SDMA3",
    "SDMA4",
    "SDMA5",
    "SDMA6",
    "SDMA7",
    "DBGU_IO0",
    "IOAGR0",
    "IOAPIC0",
    "IOHC0",
    "L1IMUIOAGR0",
    "L1IMUPCIE0",
    "L2IMU0",
    "WAFL0",
    "WAFL1",
    "XGMI0",
    "XGMI1",
    "XGMI2",
    "ACP",
    "DIO",
    "DMU",
    "DPCS",
    "HDA",
    "USB0",
    "UVD0",
    "SDMA",
    "UMC0",
    "VCN0",
    "FCH",
    "USB",
    "PCIE",
];
