var<private> quality: u32;

@compute @workgroup_size(64)
fn main() {
    quality = 2;
    if quality > 1 {
        workgroupBarrier();
    }
}
