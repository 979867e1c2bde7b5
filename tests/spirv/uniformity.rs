//! Barriers and derivatives. In each shader, the instructions called `%bad…` are the findings.

use crate::entities;

/// A fragment shader whose entry point has `body`, with other `functions`.
pub fn shader(body: &str, functions: &str) -> String {
    format!(
        "OpCapability Shader OpMemoryModel Logical GLSL450
         OpEntryPoint Fragment %main \"main\" %input %flat_input
         OpDecorate %flat_input Flat
         %void = OpTypeVoid %bool = OpTypeBool %f32 = OpTypeFloat 32 %u32 = OpTypeInt 32 0
         %in_f32 = OpTypePointer Input %f32 %local_bool = OpTypePointer Function %bool
         %shared_bool = OpTypePointer Workgroup %bool %shared = OpVariable %shared_bool Workgroup
         %input = OpVariable %in_f32 Input %flat_input = OpVariable %in_f32 Input
         %zero = OpConstant %f32 0 %workgroup = OpConstant %u32 2 %relaxed = OpConstant %u32 0
         %true = OpConstantTrue %bool %false = OpConstantFalse %bool %uniform = OpSpecConstantTrue %bool
         %action = OpTypeFunction %void %by_value = OpTypeFunction %bool %bool
         %by_pointer = OpTypeFunction %void %local_bool %bool
         %main = OpFunction %void None %action %entry = OpLabel
         %local = OpVariable %local_bool Function
         %x = OpLoad %f32 %input %varying = OpFOrdLessThan %bool %x %zero
         %y = OpLoad %f32 %flat_input %flat = OpFOrdLessThan %bool %y %zero
         {body} OpReturn OpFunctionEnd {functions}"
    )
}

const BARRIER: &str = "OpControlBarrier %workgroup %workgroup %relaxed";

/// `if condition { then }`, with labels that end in `tag`. `then` may end in a jump of its own.
fn when(tag: &str, condition: &str, then: &str) -> String {
    let jumps = ["OpReturn", "OpKill", "OpUnreachable", "%exit", "%next"]
        .iter()
        .any(|jump| then.ends_with(jump));
    let end = if jumps {
        String::new()
    } else {
        format!("OpBranch %merge_{tag}")
    };
    format!(
        " OpSelectionMerge %merge_{tag} None OpBranchConditional {condition} %then_{tag} %merge_{tag}
          %then_{tag} = OpLabel {then} {end} %merge_{tag} = OpLabel "
    )
}

/// A loop that `body` leaves by a branch to `%exit`, and continues by one to `%next`.
fn repeat(body: &str) -> String {
    format!(
        " OpBranch %head %head = OpLabel OpLoopMerge %exit %next None OpBranch %body
          %body = OpLabel {body} OpBranch %next
          %next = OpLabel OpBranchConditional %uniform %head %exit %exit = OpLabel "
    )
}

fn derive(name: &str) -> String {
    format!(" %{name} = OpDPdx %f32 %zero ")
}

/// A derivative called `name` that is taken only if `condition` holds.
fn probe(name: &str, condition: &str) -> String {
    when(name, condition, &derive(name))
}

#[track_caller]
fn check(body: &str, functions: &str) {
    let text = shader(body, functions);
    let expected = Vec::from_iter(
        text.split_whitespace()
            .filter(|word| word.starts_with("%bad")),
    );
    assert_eq!(entities(&text, "_uniformity"), expected);
}

#[test]
fn control_meets_again_at_a_merge_block() {
    check(
        &(probe("bad", "%varying") + &derive("after") + &probe("steady", "%uniform")),
        "",
    );
}

#[test]
fn a_flat_input_is_uniform_in_a_quad_and_no_wider() {
    check(&probe("fine", "%flat"), "");
    let text = shader(&when("a", "%flat", BARRIER), "");
    assert_eq!(entities(&text, "barrier_uniformity"), ["%main"]);
}

#[test]
fn those_that_leave_do_not_come_back() {
    for (end, name) in [
        ("OpReturn", "bad"),
        ("OpKill", "bad"),
        ("OpUnreachable", "fine"),
        ("OpDemoteToHelperInvocation", "fine"),
    ] {
        check(
            &(when("a", "%uniform", &when("b", "%varying", end)) + &derive(name)),
            "",
        );
        check(&(when("a", "%uniform", end) + &derive("fine")), "");
    }
}

#[test]
fn a_jump_in_a_loop_reaches_later_rounds_but_not_the_merge_block() {
    for (jump, after) in [
        ("OpBranch %exit", "fine"),
        ("OpBranch %next", "fine"),
        ("OpReturn", "bad_after"),
    ] {
        check(
            &(repeat(&(derive("bad") + &when("a", "%varying", jump))) + &derive(after)),
            "",
        );
    }
    check(&repeat(&(derive("fine") + &when("a", "%varying", ""))), "");
}

#[test]
fn a_value_from_a_loop_differs_if_the_exit_does() {
    let flip = "%old = OpLoad %bool %local %new = OpLogicalNot %bool %old OpStore %local %new";
    for (exit, name) in [("%varying", "bad"), ("%uniform", "fine")] {
        check(
            &(repeat(&(flip.to_owned() + &when("a", exit, "OpBranch %exit")))
                + &probe(name, "%new")),
            "",
        );
    }
}

#[test]
fn a_phi_depends_on_the_branch_that_chooses() {
    for (condition, other, name) in [
        ("%varying", "%false", "bad"),
        ("%varying", "%true", "fine"),
        ("%uniform", "%false", "fine"),
    ] {
        let phi = format!("%phi = OpPhi %bool %true %then_a {other} %entry");
        check(
            &(when("a", condition, "") + &phi + &probe(name, "%phi")),
            "",
        );
    }
}

#[test]
fn a_variable_holds_what_was_last_stored() {
    let read = |name: &str| {
        format!(
            " %in_{name} = OpLoad %bool %local {}",
            probe(name, &format!("%in_{name}"))
        )
    };
    let body = [
        "OpStore %local %varying",
        &read("bad_value"),
        "OpStore %local %true",
        &read("overwritten"),
        &when("a", "%varying", "OpStore %local %false"),
        &read("bad_control"),
    ];
    check(&body.concat(), "");
}

#[test]
fn a_barrier_in_a_callee_is_judged_by_its_callers() {
    let callee = format!(
        "%sync = OpFunction %void None %action %start = OpLabel {BARRIER} OpReturn OpFunctionEnd"
    );
    for (condition, expected) in [("%varying", &["%sync"][..]), ("%uniform", &[])] {
        let text = shader(
            &when("a", condition, "%call = OpFunctionCall %void %sync"),
            &callee,
        );
        assert_eq!(entities(&text, "barrier_uniformity"), expected);
    }
}

#[test]
fn each_call_has_its_own_result() {
    let head = "%same = OpFunction %bool None %by_value %given = OpFunctionParameter %bool";
    let calls =
        "%one = OpFunctionCall %bool %same %varying %two = OpFunctionCall %bool %same %true";
    let body = calls.to_owned() + &probe("bad", "%one") + &probe("fine", "%two");
    check(
        &body,
        &format!("{head} %start = OpLabel OpReturnValue %given OpFunctionEnd"),
    );
    check(&body, &format!("{head} OpFunctionEnd"));
}

#[test]
fn a_callee_stores_through_a_pointer() {
    let callee = "%put = OpFunction %void None %by_pointer %to = OpFunctionParameter %local_bool
        %what = OpFunctionParameter %bool %start = OpLabel OpStore %to %what OpReturn OpFunctionEnd";
    for (before, stored, name) in [("%true", "%varying", "bad"), ("%varying", "%true", "fine")] {
        let call = format!(
            "OpStore %local {before} %call = OpFunctionCall %void %put %local {stored} %now = OpLoad %bool %local"
        );
        check(&(call + &probe(name, "%now")), callee);
    }
}

#[test]
fn a_callee_that_kills_thins_out_its_caller() {
    for (end, name) in [("OpKill", "bad"), ("OpReturn", "fine")] {
        let callee =
            format!("%end = OpFunction %void None %action %start = OpLabel {end} OpFunctionEnd");
        check(
            &(when("a", "%varying", "%call = OpFunctionCall %void %end") + &derive(name)),
            &callee,
        );
    }
}

#[test]
fn a_buffer_varies_only_if_it_can_be_written() {
    for (decorations, name) in [
        ("OpDecorate %block Block", "fine"),
        ("OpDecorate %block BufferBlock", "bad"),
        (
            "OpDecorate %block BufferBlock OpMemberDecorate %block 0 NonWritable",
            "fine",
        ),
    ] {
        let buffer = format!(
            "{decorations} %block = OpTypeStruct %bool %bool %to_block = OpTypePointer Uniform %block
             %to_bool = OpTypePointer Uniform %bool %buffer = OpVariable %to_block Uniform"
        );
        let read = "%first = OpAccessChain %to_bool %buffer %relaxed %seen = OpLoad %bool %first";
        let text = shader(&(read.to_owned() + &probe(name, "%seen")), "");
        let found = entities(
            &text.replacen("%main =", &(buffer + " %main ="), 1),
            "_uniformity",
        );
        assert_eq!(found.is_empty(), name == "fine", "{decorations}");
    }
}

/// As `check`, with more `declarations` at module scope.
#[track_caller]
fn check_with(declarations: &str, body: &str, functions: &str) {
    let text = shader(body, functions).replacen("%main =", &format!("{declarations} %main ="), 1);
    let expected = text.split_whitespace().filter(|it| it.starts_with("%bad"));
    assert_eq!(
        entities(&text, "_uniformity"),
        Vec::from_iter(expected),
        "{body}"
    );
}

#[test]
fn the_members_of_a_struct_are_followed_apart() {
    let declarations = "%one = OpConstant %u32 1 %inner = OpTypeStruct %bool %bool %outer = OpTypeStruct %bool %inner
        %to_outer = OpTypePointer Function %outer %to_inner = OpTypePointer Function %inner
        %takes = OpTypeFunction %inner %outer %borrows = OpTypeFunction %void %to_inner";
    let functions = "%pick = OpFunction %inner None %takes %given = OpFunctionParameter %outer %a = OpLabel
        %picked = OpCompositeExtract %inner %given 1 OpReturnValue %picked OpFunctionEnd
        %look = OpFunction %void None %borrows %lent = OpFunctionParameter %to_inner %b = OpLabel OpReturn OpFunctionEnd";
    let start = "%kept = OpVariable %to_outer Function
        %pair = OpCompositeConstruct %inner %flat %varying %all = OpCompositeConstruct %outer %varying %pair";
    let stored = "OpStore %kept %all %part = OpAccessChain %to_inner %kept %one";
    for way in [
        "%got = OpCompositeExtract %inner %all 1".to_owned(),
        "%got = OpFunctionCall %inner %pick %all".to_owned(),
        "%both = OpCompositeConstruct %inner %varying %varying %got = OpCompositeInsert %inner %flat %both 0".to_owned(),
        when("a", "%uniform", "%copy = OpCopyObject %inner %pair") + "%got = OpPhi %inner %copy %then_a %pair %entry",
        format!("{stored} %got = OpLoad %inner %part"),
        format!("{stored} %call = OpFunctionCall %void %look %part %got = OpLoad %inner %part"),
    ] {
        let members = "%first = OpCompositeExtract %bool %got 0 %second = OpCompositeExtract %bool %got 1";
        let probes = probe("fine", "%first") + &probe("bad", "%second");
        check_with(declarations, &format!("{start} {way} {members} {probes}"), functions);
    }
}

#[test]
fn a_private_variable_varies_as_its_stores_do() {
    let declarations =
        "%private = OpTypePointer Private %bool %own = OpVariable %private Private %true
        %borrows = OpTypeFunction %void %private";
    let import = "%change = OpFunction %void None %borrows %lent = OpFunctionParameter %private OpFunctionEnd";
    for (before, name) in [
        ("", "fine"),
        ("OpStore %own %flat", "fine"),
        ("OpStore %own %varying", "bad"),
        (&when("a", "%varying", "OpStore %own %false"), "bad"),
        ("%call = OpFunctionCall %void %change %own", "bad"),
    ] {
        let body = format!(
            "{before} %seen = OpLoad %bool %own {}",
            probe(name, "%seen")
        );
        check_with(declarations, &body, import);
    }
}

#[test]
fn a_ballot_is_counted_alike_but_for_a_scan() {
    let declarations = "%subgroup = OpConstant %u32 3 %mask = OpTypeVector %u32 4";
    for (look, name) in [
        ("BitCount %u32 %subgroup Reduce", "fine"),
        ("FindLSB %u32 %subgroup", "fine"),
        ("BitCount %u32 %subgroup ExclusiveScan", "bad"),
    ] {
        let count = format!(
            "%ballot = OpGroupNonUniformBallot %mask %subgroup %varying
             %n = OpGroupNonUniformBallot{look} %ballot %none = OpIEqual %bool %n %relaxed"
        );
        check_with(declarations, &(count + &probe(name, "%none")), "");
    }
}

#[test]
fn an_input_attachment_is_an_input() {
    let declarations =
        "%image = OpTypeImage %f32 SubpassData 0 0 0 2 Unknown OpName %depth \"depth\"
        %handle = OpTypePointer UniformConstant %image %depth = OpVariable %handle UniformConstant";
    let read = "%loaded = OpLoad %image %depth %texel = OpImageRead %f32 %loaded %relaxed
        %near = OpFOrdLessThan %bool %texel %zero";
    let text = shader(&(read.to_owned() + &probe("bad", "%near")), "");
    let text = text.replacen("%main =", &format!("{declarations} %main ="), 1);
    let found = crate::findings(crate::lower(&text).unwrap());
    let finding = found.iter().find(|it| it.entity == "%bad").unwrap();
    assert!(
        finding
            .notes
            .last()
            .unwrap()
            .starts_with("`depth` is an input attachment")
    );
}

#[test]
fn workgroup_memory_is_uniform_only_between_barriers() {
    let load = "%seen = OpLoad %bool %shared";
    check(&(format!("{BARRIER} {load}") + &probe("bad", "%seen")), "");
    check(
        &(format!("{BARRIER} {load} {BARRIER}") + &probe("fine", "%seen")),
        "",
    );
    for (store, name) in [
        ("OpStore %local %seen", "fine"),
        ("OpStore %shared %true", "bad"),
    ] {
        check(
            &(format!("{BARRIER} {load} {store} {BARRIER}") + &probe(name, "%seen")),
            "",
        );
    }
}

#[test]
fn an_opencl_kernel_is_said_to_be_unchecked() {
    let text = shader(&when("a", "%varying", BARRIER), "").replace("Shader", "Kernel");
    let sandbox = crate::common::Sandbox::new(&[("a.spvasm", &text)]);
    let report = sandbox.run("analyze a.spvasm --format short").stdout;
    assert!(
        report.contains("info[not_analysed]: the barriers of an OpenCL kernel"),
        "{report}"
    );
}
