@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    let v0 = lane;
    let v1 = v0 + 1;
    let v2 = v1 + 1;
    let v3 = v2 + 1;
    let v4 = v3 + 1;
    let v5 = v4 + 1;
    let v6 = v5 + 1;
    let v7 = v6 + 1;
    let v8 = v7 + 1;
    let v9 = v8 + 1;
    let v10 = v9 + 1;
    let v11 = v10 + 1;
    let v12 = v11 + 1;
    let v13 = v12 + 1;
    let v14 = v13 + 1;
    let v15 = v14 + 1;
    let v16 = v15 + 1;
    let v17 = v16 + 1;
    let v18 = v17 + 1;
    let v19 = v18 + 1;
    let v20 = v19 + 1;
    let v21 = v20 + 1;
    let v22 = v21 + 1;
    let v23 = v22 + 1;
    let v24 = v23 + 1;
    if v24 == 30 {
        workgroupBarrier();
    }
}
